#include "bindings/signals.h"

#include "runtime/finite.h"
#include "signal/filter.h"
#include "signal/spectrum.h"

namespace lf::js {

template <>
struct Shape<Band> {
  static void fields(auto& it, const auto& visit) {
    visit("sampleRate", it.sampleRate);
    visit("highPass", it.highPass);
    visit("lowPass", it.lowPass);
    visit("notch", it.notch);
  }
};

template <>
struct Shape<PowerSpectrum> {
  static void fields(auto& it, const auto& visit) {
    visit("binWidth", it.binWidth);
    visit("density", it.density);
  }
};

// JavaScript's `set` would convert floats itself, but several times more slowly.
Tape tapeOf(const val& matrix, const Request& request) {
  const bool single = request.get<bool>("single");
  const auto read = [matrix, single](Range range) {
    if (!single) return readRows<double>(matrix, range.first, range.count);
    Rows<float> floats = readRows<float>(matrix, range.first, range.count);
    return Tape::of(floats).read({0, range.count});
  };
  const auto write = [matrix, single](Index first, const Matrix& part) {
    const auto put = [&](const auto* values) {
      matrix[key("data")].call<void>("set", emscripten::typed_memory_view(part.size(), values),
                                     first * part.cols());
    };
    if (!single) return put(part.data());
    Rows<float> floats(part.rows(), part.cols());
    Tape::of(floats).write(0, part);
    put(floats.data());
  };
  return {Request(matrix).get<Index>("rows"), Request(matrix).get<Index>("cols"), read, write};
}

Tape inputTape(const Request& request) {
  Tape tape = tapeOf(request["x"], request);
  tape.read = [read = tape.read](Range range) {
    Matrix rows = read(range);
    try {
      requireComplete<double>(rows);
    } catch (const RowError& error) {
      throw RowError(error.code, range.first + error.row, error.rest);
    }
    return rows;
  };
  return tape;
}

val newLikeInput(const Request& request) {
  const Request given(request["x"]);
  const auto rows = given.get<Index>("rows");
  const auto cols = given.get<Index>("cols");
  const val type = val::global(request.get<bool>("single") ? "Float32Array" : "Float64Array");
  val matrix = val::object();
  writeProperty(matrix, "rows", rows);
  writeProperty(matrix, "cols", cols);
  writeProperty(matrix, "data", type.new_(rows * cols));
  return matrix;
}

Sequences sequencesOf(const Request& request) {
  return lf::sequencesOf(request.get<Indices>("sequenceLengths"),
                         Request(request["x"]).get<Index>("rows"));
}

namespace {

val highPassBlock(const Request& request) {
  const Filter filter({.highPass = request.get<double>("cutoff")});
  auto state = request.get<Matrix>("state");
  const val filtered = newLikeInput(request);
  const Tape from = inputTape(request);
  const Tape to = tapeOf(filtered, request);
  for (const Range range : Blocks{from.rows, from.stretch()}) {
    Matrix block = from.read(range);
    filter.run(block, state);
    to.write(range.first, block);
  }
  requireNoOverflow(allFinite<double>(state));
  val result = val::object();
  writeProperty(result, "filtered", filtered);
  writeProperty(result, "state", state);
  return result;
}

val filterSignals(const Request& request) {
  const Sequences sequences = sequencesOf(request);
  val filtered = newLikeInput(request);
  Filter(request.options<Band>())
      .runBothWays(inputTape(request), tapeOf(filtered, request), sequences);
  return filtered;
}

val spectrum(const Request& request) {
  return write(powerSpectrum(inputTape(request), sequencesOf(request),
                             request.get<double>("sampleRate"),
                             request.get<double>("resolution", 0.5)));
}

EMSCRIPTEN_BINDINGS(signals) {
  expose<highPassBlock>("highPass");
  expose<filterSignals>("filterSignals");
  expose<spectrum>("powerSpectrum");
}

}  // namespace
}  // namespace lf::js

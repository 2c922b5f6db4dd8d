#include "bindings/batches.h"

namespace lf::js {
namespace {

template <class T>
void placeValues(val& array, std::span<const T> values, Index first, Index total) {
  static const val kArray = val::global(std::is_same_v<T, float> ? "Float32Array" : "Float64Array");
  if (array.isUndefined()) array = kArray.new_(total);
  array.call<void>("set", emscripten::typed_memory_view(values.size(), values.data()), first);
}

template <class T>
void placeRows(val& whole, const Rows<T>& part, Index first, Index rows) {
  if (part.rows() == rows) {
    whole = write(part);
    return;
  }
  if (whole.isUndefined()) whole = val::object();
  val data = whole[key("data")];
  placeValues<T>(data, {part.data(), part.data() + part.size()}, first * part.cols(),
                 rows * part.cols());
  writeProperty(whole, "rows", rows);
  writeProperty(whole, "cols", part.cols());
  writeProperty(whole, "data", data);
}

}  // namespace

Blocks batchesOf(const Request& request, Index width) {
  constexpr Index kValues = 1 << 19;
  constexpr Index kLeastRows =
      1024;  // Enough to repay what a batch spends on its model or its sums.
  return {Request(request["x"]).get<Index>("rows"), roundUp(kValues / width + 1, kLeastRows)};
}

template <class T>
void forEachBatch(const Request& request, const Blocks& batches,
                  const std::function<void(Rows<T>&, Index)>& use) {
  for (Index i = 0; i < std::max<Index>(batches.count(), 1); ++i) {
    const auto [first, count] = batches[i];
    try {
      Rows<T> rows = readRows<T>(request["x"], first, count);
      use(rows, first);
    } catch (const RowError& error) {
      throw RowError(error.code, first + error.row, error.rest);
    }
  }
}

void place(val& whole, const Vector& part, Index first, Index rows) {
  placeValues<double>(whole, {part.data(), part.data() + part.size()}, first, rows);
}

void place(val& whole, const Rows<float>& part, Index first, Index rows) {
  placeRows(whole, part, first, rows);
}

void place(val& whole, const Rows<double>& part, Index first, Index rows) {
  placeRows(whole, part, first, rows);
}

val applyMap(const Request& request, const AffineMap& map) {
  return mapRows(request, std::max(map.before.size(), map.after.size()),
                 [&](const auto& x) { return map.apply<ScalarOf<decltype(x)>>(x); });
}

template void forEachBatch(const Request&, const Blocks&,
                           const std::function<void(Rows<float>&, Index)>&);
template void forEachBatch(const Request&, const Blocks&,
                           const std::function<void(Rows<double>&, Index)>&);

}  // namespace lf::js

#include "bindings/values.h"

#include <bit>

namespace lf::js {
namespace {

Index sizeOf(const val& object, const char* name) {
  return static_cast<Index>(object[key(name)].as<double>());
}

template <class T>
val writeMatrix(const Rows<T>& matrix) {
  val object = val::object();
  writeProperty(object, "rows", matrix.rows());
  writeProperty(object, "cols", matrix.cols());
  writeProperty(object, "data", copyOut(matrix.data(), matrix.size()));
  return object;
}

}  // namespace

const val& key(const char* literal) {
  // An open table by the literal's address, with room for several times the names that there are.
  constexpr std::size_t kSlots = 2048;
  static std::vector<std::pair<const char*, val>> strings(kSlots);
  for (auto slot = std::bit_cast<std::uintptr_t>(literal);; ++slot) {
    auto& [known, string] = strings[slot % kSlots];
    if (known == nullptr) string = val(known = literal);
    if (known == literal) return string;
  }
}

std::size_t findChoice(const val& value, const char* option, std::span<const char* const> names) {
  std::string listed;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (value.strictlyEquals(key(names[i]))) return i;
    listed += text(i == 0 ? "" : i + 1 == names.size() ? " or " : ", ", "\"", names[i], "\"");
  }
  refuse("option", option, " is \"", value.as<std::string>(), "\", and must be ", listed, ".");
}

void read(const val& from, Vector& to) {
  to.resize(sizeOf(from, "length"));
  copyIn(from, to.data(), to.size());
}

// A matrix is `{ rows, cols, data }`, or has `packInto` in place of `data`, which writes nested
// rows straight into our memory and so saves a copy.
template <class T>
Rows<T> readRows(const val& from, Index first, Index count) {
  Rows<T> to(count, sizeOf(from, "cols"));
  const Index start = first * to.cols();
  if (const val data = from[key("data")]; !data.isUndefined()) {
    const bool isAll = count == sizeOf(from, "rows");
    copyIn(isAll ? data : data.call<val>("subarray", start, start + to.size()), to.data(),
           to.size());
  } else if (!from.call<bool>("packInto", emscripten::typed_memory_view(to.size(), to.data()),
                              start)) {
    throw Interrupted{};
  }
  return to;
}

template Rows<float> readRows(const val&, Index, Index);
template Rows<double> readRows(const val&, Index, Index);

void read(const val& from, Rows<float>& to) { to = readRows<float>(from, 0, sizeOf(from, "rows")); }
void read(const val& from, Rows<double>& to) {
  to = readRows<double>(from, 0, sizeOf(from, "rows"));
}

val write(const std::string& words) { return val::u8string(words.c_str()); }
val write(const Vector& vector) { return copyOut(vector.data(), vector.size()); }
val write(const Rows<float>& matrix) { return writeMatrix(matrix); }
val write(const Rows<double>& matrix) { return writeMatrix(matrix); }

val write(const Report& report) {
  val warnings = val::array();
  for (const Warning& warning : report.warnings) {
    val entry = val::object();
    writeProperty(entry, "code", warning.code);
    writeProperty(entry, "message", warning.message);
    warnings.call<void>("push", entry);
  }
  val object = val::object();
  writeProperty(object, "converged", report.converged);
  writeProperty(object, "reason", report.reason);
  writeProperty(object, "iterations", report.iterations());
  writeProperty(object, "trace", report.trace);
  writeProperty(object, "warnings", warnings);
  return object;
}

}  // namespace lf::js

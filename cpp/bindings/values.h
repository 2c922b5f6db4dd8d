// Plain data across the boundary. Arrays are copied in bulk, so nothing in JavaScript ever points
// into WebAssembly memory.
#pragma once

#include <emscripten/val.h>

#include <array>
#include <span>
#include <string>

#include "runtime/report.h"
#include "runtime/types.h"

namespace lf::js {

using emscripten::val;

/// Unwinds a call whose callback failed. JavaScript keeps the reason.
struct Interrupted {};

/// The JavaScript string for a literal, made once.
const val& key(const char* literal);

/// A struct crosses the boundary if `fields(it, visit)` calls visit(name, member) for each member.
template <class T>
struct Shape;

template <class T>
concept Record = requires { sizeof(Shape<T>); };

template <class T>
void copyIn(const val& array, T* to, std::size_t count) {
  val(emscripten::typed_memory_view(count, to)).call<void>("set", array);
}

template <class T>
val copyOut(const T* from, std::size_t count) {
  return val(emscripten::typed_memory_view(count, from)).call<val>("slice");
}

// From JavaScript.

template <class T>
  requires std::is_arithmetic_v<T>
void read(const val& from, T& to) {
  if constexpr (std::is_same_v<T, bool>) {
    to = from.isTrue();
  } else {
    to = static_cast<T>(from.as<double>());
  }
}

/// The names of an enumeration's values in its order (kNames), and the option that takes them.
template <class Enum>
struct Choices;

/// The position of `value` among `names`, or an error that lists them.
std::size_t findChoice(const val& value, const char* option, std::span<const char* const> names);

template <class Enum>
  requires std::is_enum_v<Enum>
void read(const val& from, Enum& to) {
  to = static_cast<Enum>(findChoice(from, Choices<Enum>::kOption, Choices<Enum>::kNames));
}

/// Some of a matrix's rows.
template <class T>
Rows<T> readRows(const val& from, Index first, Index count);

void read(const val& from, Vector& to);
void read(const val& from, Rows<float>& to);
void read(const val& from, Rows<double>& to);

template <class T>
void read(const val& from, std::vector<T>& to) {
  to.resize(static_cast<std::size_t>(from[key("length")].as<double>()));
  copyIn(from, to.data(), to.size());
}

template <Record T>
void read(const val& from, T& to);

template <class T>
void read(const val& from, std::optional<T>& to) {
  read(from, to.emplace());
}

/// Leaves `to` at its default if the property is absent.
template <class T>
void readProperty(const val& object, const char* name, T& to) {
  const val property = object[key(name)];
  if (!property.isUndefined()) read(property, to);
}

template <Record T>
void read(const val& from, T& to) {
  Shape<T>::fields(to, [&](const char* name, auto& member) { readProperty(from, name, member); });
}

// To JavaScript.

template <class T>
  requires std::is_arithmetic_v<T>
val write(T value) {
  if constexpr (std::is_same_v<T, bool>) {
    return val(value);
  } else {
    return val(static_cast<double>(value));
  }
}

template <class Enum>
  requires std::is_enum_v<Enum>
val write(Enum value) {
  return val(Choices<Enum>::kNames[static_cast<std::size_t>(value)]);
}

inline val write(const val& value) { return value; }
val write(const std::string& words);
val write(const Vector& vector);
val write(const Rows<float>& matrix);
val write(const Rows<double>& matrix);
val write(const Report& report);

template <class T>
val write(const std::vector<T>& values) {
  return copyOut(values.data(), values.size());
}

inline val write(const std::array<double, 2>& pair) { return val::array(pair.begin(), pair.end()); }

template <Record T>
val write(const T& record);

template <class T>
void writeProperty(val& object, const char* name, const T& value) {
  object.set(key(name), write(value));
}

template <class T>
void writeProperty(val& object, const char* name, const std::optional<T>& value) {
  if (value) writeProperty(object, name, *value);
}

template <Record T>
val write(const T& record) {
  val object = val::object();
  Shape<T>::fields(
      record, [&](const char* name, const auto& member) { writeProperty(object, name, member); });
  return object;
}

template <class Model>
struct Shape<Fitted<Model>> {
  static void fields(auto& it, const auto& visit) {
    visit("model", it.model);
    visit("report", it.report);
  }
};

}  // namespace lf::js

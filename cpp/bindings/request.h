// Every operation takes one plain object and returns one. Errors come back as values, because an
// exception that leaves WebAssembly does not restore its stack.
#pragma once

#include <emscripten/bind.h>

#include <utility>

#include "bindings/values.h"

namespace lf::js {

class Request {
 public:
  explicit Request(val object) : object_(std::move(object)) {}

  [[nodiscard]] val operator[](const char* name) const { return object_[key(name)]; }
  [[nodiscard]] bool has(const char* name) const { return !(*this)[name].isUndefined(); }

  template <class T>
  [[nodiscard]] T get(const char* name, T fallback = {}) const {
    readProperty(object_, name, fallback);
    return fallback;
  }

  /// The request's own properties, as the members of an options struct.
  template <Record Options>
  [[nodiscard]] Options options() const {
    Options result;
    read(object_, result);
    return result;
  }

  /// Calls use(x) with the data, as floats if it came as floats.
  template <class Use>
  [[nodiscard]] val withData(const Use& use) const {
    if (get<bool>("single")) return write(use(get<Rows<float>>("x")));
    return write(use(get<Rows<double>>("x")));
  }

  /// Passes iterations on to JavaScript, whenever it says that one is due.
  template <class Model>
  [[nodiscard]] Observer<Model> observer() const {
    if (!has("observer")) return {};
    return [this](const Progress& progress, const std::function<Model()>& snapshot) {
      if (progressIsDue()) sendProgress(progress, write(snapshot()));
    };
  }

  [[nodiscard]] bool progressIsDue() const;
  void sendProgress(const Progress& progress, const val& model) const;

 private:
  val object_;
};

/// The scalar type of the rows that `withData` passes.
template <class Data>
using ScalarOf = typename std::remove_cvref_t<Data>::Scalar;

using Operation = val (*)(const Request&);

void addOperation(const char* name, Operation operation);

/// Offers a function to JavaScript's `call(name, request)`.
template <Operation Function>
void expose(const char* name) {
  addOperation(name, Function);
}

}  // namespace lf::js

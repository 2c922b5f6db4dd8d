#include "bindings/request.h"

#include <new>

#include "runtime/parallel.h"

namespace lf::js {
namespace {

val failure(const std::string& code, const std::string& message) {
  val reply = val::object();
  writeProperty(reply, "code", code);
  writeProperty(reply, "message", message);
  return reply;
}

val outOfMemory() {
  return failure(
      "too-large",
      "The call needs more memory than WebAssembly could get. Use fewer rows or"
      " components. PCA, PPCA and FactorAnalysis can fit any number of rows from Moments.");
}

std::vector<std::pair<const char*, Operation>>& operations() {
  static std::vector<std::pair<const char*, Operation>> exposed;
  return exposed;
}

/// An object whose keys are the names of this binary's operations.
val operationPositions() {
  val positions = val::object();
  std::size_t position = 0;
  for (const auto& [name, operation] : operations()) writeProperty(positions, name, position++);
  return positions;
}

val call(const val& name, val object) {
  static const val positions = operationPositions();
  const val position = positions[name];
  if (!position.isNumber())
    return failure("not-initialized", "The binary is that of another entry point or version.");
  const Operation operation = operations()[position.as<std::size_t>()].second;
  try {
    val reply = val::object();
    writeProperty(reply, "result", operation(Request(std::move(object))));
    return reply;
  } catch (const Error& error) {
    return failure(error.code, error.what());
  } catch (const std::bad_alloc&) {
    return outOfMemory();
  } catch (const std::length_error&) {
    return outOfMemory();
  } catch (const Interrupted&) {
    return val::object();
  }
}

EMSCRIPTEN_BINDINGS(request) {
  emscripten::function("call", &call);
  emscripten::function("operations", &operationPositions);
}

}  // namespace

bool Request::progressIsDue() const {
  heartbeat();
  return has("observer") && (*this)["observer"].call<bool>("isDue");
}

void Request::sendProgress(const Progress& progress, const val& model) const {
  const bool delivered = (*this)["observer"].call<bool>(
      "report", progress.iteration, progress.objective, progress.fraction, model);
  if (!delivered) throw Interrupted{};
}

void addOperation(const char* name, Operation operation) {
  operations().emplace_back(name, operation);
}

}  // namespace lf::js

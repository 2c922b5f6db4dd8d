#include "bindings/request.h"

#include <new>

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

}  // namespace

bool Request::progressIsDue() const {
  return has("observer") && (*this)["observer"].call<bool>("isDue");
}

void Request::sendProgress(const Progress& progress, const val& model) const {
  const bool delivered = (*this)["observer"].call<bool>(
      "report", progress.iteration, progress.objective, progress.fraction, model);
  if (!delivered) throw Interrupted{};
}

val runGuarded(val (*operation)(const Request&), val object) {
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

}  // namespace lf::js

#include "signal/high_pass.h"
#include "bindings/batches.h"

namespace lf::js {
namespace {

val highPassBlock(const Request& request) {
  const auto cutoff = request.get<double>("cutoff");
  auto state = request.get<Matrix>("state");
  const val filtered = mapRows(request, Request(request["x"]).get<Index>("cols"), [&](auto& x) {
    highPass(x, cutoff, state);
    return std::move(x);
  });
  val result = val::object();
  writeProperty(result, "filtered", filtered);
  writeProperty(result, "state", state);
  return result;
}

EMSCRIPTEN_BINDINGS(high_pass) { expose<highPassBlock>("highPass"); }

}  // namespace
}  // namespace lf::js

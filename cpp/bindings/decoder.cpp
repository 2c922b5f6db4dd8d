// The plain decoder x = W h + b, for the models that have none of their own.
#include "bindings/batches.h"

namespace lf::js {
namespace {

val decode(const Request& request) {
  const Request model(request["model"]);
  return applyMap(request,
                  AffineMap::decoder(model.get<Matrix>("loadings"), model.get<Vector>("mean")));
}

EMSCRIPTEN_BINDINGS(decoder) { expose<decode>("decode"); }

}  // namespace
}  // namespace lf::js

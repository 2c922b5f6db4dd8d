// The decoder x = W h + b, for the models whose codes are sparse.
#include "bindings/codes.h"
#include "sparse/sparse_model.h"

namespace lf::js {
namespace {

val sparseDecode(const Request& request) {
  const Request given(request["model"]);
  const SparseModel model{given.get<Vector>("mean"), given.get<Matrix>("loadings")};
  if (request.get<bool>("single")) return write(model.decode(request.get<Codes<float>>("codes")));
  return write(model.decode(request.get<Codes<double>>("codes")));
}

EMSCRIPTEN_BINDINGS(sparse_decoder) { expose<sparseDecode>("sparseDecode"); }

}  // namespace
}  // namespace lf::js

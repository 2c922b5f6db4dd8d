// Apart from the model's methods, which the image pipeline's binary holds without it.
#include "bindings/sparse.h"

namespace lf::js {
namespace {

val sparseFit(const Request& request) {
  return request.withData([&](const auto& x) {
    return learnDictionary<ScalarOf<decltype(x)>>(x, request.options<LearningOptions>(),
                                                  request.observer<SparseModel>());
  });
}

EMSCRIPTEN_BINDINGS(sparse_fit) { expose<sparseFit>("sparseFit"); }

}  // namespace
}  // namespace lf::js

#include "bindings/sparse.h"
#include "bindings/codes.h"

namespace lf::js {

template <class Value>
struct Shape<Reported<Value>> {
  static void fields(auto& it, const auto& visit) {
    visit("value", it.value);
    visit("report", it.report);
  }
};

namespace {

val sparseFromParameters(const Request& request) {
  const Request given(request["model"]);
  auto model = request.get<SparseModel>("model");
  if (!given.has("lambda")) model.lambda = defaultLambda(1, model.loadings.rows());
  // The lasso is the MAP estimate when λ = σ² / b.
  if (!given.has("noiseVariance")) model.noiseVariance = model.lambda * model.priorScale;
  return write(model);
}

val sparseTransform(const Request& request) {
  const auto model = request.get<SparseModel>("model");
  const CodingRule rule = model.ruleFor(request.options<CodingOptions>());
  return request.withData(
      [&](const auto& x) { return model.encode<ScalarOf<decltype(x)>>(x, rule); });
}

val sparseObjective(const Request& request) {
  return request.withData([&](const auto& x) {
    return request.get<SparseModel>("model").objective<ScalarOf<decltype(x)>>(x);
  });
}

val sparseImpute(const Request& request) {
  const auto model = request.get<SparseModel>("model");
  const CodingRule rule = model.ruleFor(request.options<CodingOptions>());
  return request.withData([&](auto x) { return model.impute(std::move(x), rule); });
}

val sparseSample(const Request& request) {
  return write(request.get<SparseModel>("model").sample(request.get<Index>("count"),
                                                        request.get("seed", kDefaultSeed)));
}

EMSCRIPTEN_BINDINGS(sparse) {
  expose<sparseFromParameters>("sparseFromParameters");
  expose<sparseTransform>("sparseTransform");
  expose<sparseObjective>("sparseObjective");
  expose<sparseImpute>("sparseImpute");
  expose<sparseSample>("sparseSample");
}

}  // namespace
}  // namespace lf::js

#include "pca/pca.h"
#include "bindings/batches.h"
#include "bindings/moments.h"

namespace lf::js {

template <>
struct Shape<PcaOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("nComponents", it.nComponents);
    visit("chooseByEvidence", it.chooseByEvidence);
    visit("varianceToKeep", it.varianceToKeep);
    visit("whiten", it.whiten);
    visit("scale", it.scale);
    visit("slownessPenalty", it.slownessPenalty);
  }
};

template <>
struct Shape<Pca> {
  static void fields(auto& it, const auto& visit) {
    visit("mean", it.mean);
    visit("loadings", it.loadings);
    visit("scale", it.scale);
    visit("explainedVariance", it.explainedVariance);
    visit("explainedVarianceRatio", it.explainedVarianceRatio);
    visit("whiten", it.whiten);
  }
};

namespace {

val pcaFit(const Request& request) {
  const auto options = request.options<PcaOptions>();
  return withMomentsOrData(
      request, [&](const auto& data) { return fitPca(data, options); },
      options.slownessPenalty > 0);
}

val pcaTransform(const Request& request) {
  return applyMap(request, request.get<Pca>("model").encoder());
}

val pcaDecode(const Request& request) {
  return applyMap(request, request.get<Pca>("model").decoder());
}

val pcaError(const Request& request) {
  return request.withData([&](const auto& x) {
    return request.get<Pca>("model").reconstructionError<ScalarOf<decltype(x)>>(x);
  });
}

val pcaFromParameters(const Request& request) {
  auto model = request.get<Pca>("model");
  model.completeGivenParameters();
  return write(model);
}

EMSCRIPTEN_BINDINGS(pca) {
  expose<pcaFit>("pcaFit");
  expose<pcaTransform>("pcaTransform");
  expose<pcaDecode>("pcaDecode");
  expose<pcaError>("pcaError");
  expose<pcaFromParameters>("pcaFromParameters");
}

}  // namespace
}  // namespace lf::js

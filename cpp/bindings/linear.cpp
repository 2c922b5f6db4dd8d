// Moments, PCA, SFA, and the plain decoder x = W h + b.
#include "bindings/batches.h"
#include "bindings/moments.h"
#include "pca/pca.h"
#include "sfa/sfa.h"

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

template <>
struct Shape<SfaOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("nComponents", it.nComponents);
    visit("degree", it.degree);
    visit("lags", it.lags);
    visit("sequenceLengths", it.sequenceLengths);
  }
};

template <>
struct Shape<Sfa> {
  static void fields(auto& it, const auto& visit) {
    visit("degree", it.expansion.degree);
    visit("lags", it.expansion.lags);
    visit("inputMean", it.expansion.centre);
    visit("inputScale", it.expansion.scale);
    visit("mean", it.mean);
    visit("loadings", it.loadings);
    visit("filters", it.filters);
    visit("slowness", it.slowness);
  }
};

namespace {

val momentsOfRows(const Request& request) {
  if (const auto moments = momentsInBatches(request)) return write(*moments);
  return request.withData([&](const auto& x) {
    return momentsOf<ScalarOf<decltype(x)>>(x, request.get<double>("decay"));
  });
}

val mergeMoments(const Request& request) {
  return write(merge(request.get<Moments>("earlier"), request.get<Moments>("later")));
}

val decode(const Request& request) {
  const Request model(request["model"]);
  return applyMap(request,
                  AffineMap::decoder(model.get<Matrix>("loadings"), model.get<Vector>("mean")));
}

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

val sfaFit(const Request& request) {
  return request.withData([&](const auto& x) {
    return fitSfa<ScalarOf<decltype(x)>>(x, request.options<SfaOptions>());
  });
}

val sfaTransform(const Request& request) {
  const auto model = request.get<Sfa>("model");
  const auto lengths = request.get<Indices>("sequenceLengths");
  const auto transform = [&](const auto& x) {
    return model.transform<ScalarOf<decltype(x)>>(x, lengths);
  };
  const bool rowByRow = model.expansion.lags == 0 && lengths.empty();
  return rowByRow ? mapRows(request, model.mean.size(), transform) : request.withData(transform);
}

EMSCRIPTEN_BINDINGS(linear) {
  expose<momentsOfRows>("momentsOfRows");
  expose<mergeMoments>("mergeMoments");
  expose<decode>("decode");
  expose<pcaFit>("pcaFit");
  expose<pcaTransform>("pcaTransform");
  expose<pcaDecode>("pcaDecode");
  expose<pcaError>("pcaError");
  expose<pcaFromParameters>("pcaFromParameters");
  expose<sfaFit>("sfaFit");
  expose<sfaTransform>("sfaTransform");
}

}  // namespace
}  // namespace lf::js

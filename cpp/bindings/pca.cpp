#include "pca/pca.h"
#include "bindings/batches.h"
#include "bindings/moments.h"
#include "bindings/rotation.h"
#include "bindings/sparse_rows.h"
#include "linalg/removal.h"
#include "pca/monitor.h"
#include "runtime/finite.h"

namespace lf::js {

template <>
struct Shape<PcaOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("nComponents", it.nComponents);
    visit("chooseByEvidence", it.chooseByEvidence);
    visit("varianceToKeep", it.varianceToKeep);
    visit("whiten", it.whiten);
    visit("center", it.center);
    visit("scale", it.scale);
    visit("robust", it.robust);
    visit("slownessPenalty", it.slownessPenalty);
    visit("rotation", it.rotation);
    visit("normalize", it.normalize);
    visit("seed", it.seed);
  }
};

template <>
struct Shape<ShiftedF> {
  static void fields(auto& it, const auto& visit) {
    visit("entries", it.entries);
    visit("dof", it.dof);
    visit("shift", it.shift);
    visit("scale", it.scale);
  }
};

template <>
struct Shape<OutlierLaws> {
  static void fields(auto& it, const auto& visit) {
    visit("t2", it.t2);
    visit("q", it.q);
  }
};

template <>
struct Shape<PcaCoder> {
  static void fields(auto& it, const auto& visit) {
    visit("mean", it.mean);
    visit("loadings", it.loadings);
    visit("scale", it.scale);
    visit("explainedVariance", it.explainedVariance);
    visit("whiten", it.whiten);
    visit("scoreWeights", it.scoreWeights);
  }
};

template <>
struct Shape<Pca> {
  static void fields(auto& it, const auto& visit) {
    Shape<PcaCoder>::fields(it, visit);
    visit("explainedVarianceRatio", it.explainedVarianceRatio);
    visit("factorCorrelation", it.factorCorrelation);
    visit("deviations", it.deviations);
    visit("outlierLaws", it.outlierLaws);
  }
};

template <>
struct Shape<Unusualness> {
  static void fields(auto& it, const auto& visit) {
    visit("t2", it.t2);
    visit("q", it.q);
    visit("t2PValue", it.t2PValue);
    visit("qPValue", it.qPValue);
    visit("contributions", it.contributions);
    visit("t2Contributions", it.t2Contributions);
  }
};

namespace {

val pcaFit(const Request& request) {
  const auto options = request.options<PcaOptions>();
  const Observer<Pca> observer = request.observer<Pca>();
  if (hasSparseRows(request)) {
    return withSparseRows(request,
                          [&](auto x) { return fitPca(SparseData(x), options, observer); });
  }
  if (options.robust && !request.has("moments")) {
    return request.withData([&](auto x) { return fitRobustPca(x, options, observer); });
  }
  return withMomentsOrData(
      request, [&](const auto& data) { return fitPca(data, options); }, options.needsDenseRows());
}

val pcaTransform(const Request& request) {
  const auto model = request.get<PcaCoder>("model");
  if (!hasSparseRows(request)) return applyMap(request, model.encoder());
  return withSparseRows(request, [&](auto x) {
    using T = ScalarOf<decltype(x)>;
    Rows<T> scores = model.scoresOf(SparseData(x)).transpose().template cast<T>();
    requireNoOverflow(allFinite<T>(scores));
    return scores;
  });
}

val pcaDecode(const Request& request) {
  return applyMap(request, request.get<PcaCoder>("model").decoder());
}

val pcaRemove(const Request& request) {
  const auto model = request.get<PcaCoder>("model");
  const Removal removal(model.encoder(), model.decoder().matrix, request.get<Indices>("indices"));
  return mapRows(request, model.mean.size(), [&](auto& x) { return removal.apply(std::move(x)); });
}

val pcaError(const Request& request) {
  const auto model = request.get<PcaCoder>("model");
  const Blocks batches = batchesOf(request, model.mean.size());
  const auto rows = static_cast<double>(batches.total);
  requireRows(rows, 1, "reconstructionError");
  if (hasSparseRows(request)) {
    return withSparseRows(request,
                          [&](auto x) { return model.squaredError(SparseData(x)) / rows; });
  }
  double total = 0;
  forEachBatch<double>(request, batches,
                       [&](const Matrix& x, Index) { total += model.squaredError(x); });
  return write(total / rows);
}

val pcaOutliers(const Request& request) {
  const auto model = request.get<Pca>("model");
  const Monitor monitor(model);
  const Blocks batches = batchesOf(request, 2 * model.mean.size());
  val whole;
  forEachBatch<double>(request, batches, [&](Matrix& x, Index first) {
    place(whole, monitor.judge(std::move(x)), first, batches.total);
  });
  return whole;
}

val pcaLimits(const Request& request) {
  const auto model = request.get<Pca>("model");
  const auto& [t2, q] = requireLaws(model.outlierLaws);
  const auto alpha = request.get<double>("alpha");
  val limits = val::object();
  writeProperty(limits, "t2", std::max(t2.limit(alpha), 0.0));
  writeProperty(limits, "q", std::max(q.limit(alpha), 0.0));
  return limits;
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
  expose<pcaRemove>("pcaRemove");
  expose<pcaError>("pcaError");
  expose<pcaOutliers>("pcaOutliers");
  expose<pcaLimits>("pcaLimits");
  expose<pcaFromParameters>("pcaFromParameters");
}

}  // namespace
}  // namespace lf::js

// Rotation, parallel analysis, the tests of adequacy, polychoric correlations and reliability.
#include "bindings/moments.h"
#include "bindings/ordinal.h"
#include "bindings/rotation.h"
#include "factors/adequacy.h"
#include "factors/correlations.h"
#include "factors/parallel_analysis.h"
#include "factors/reliability.h"
#include "factors/reporting.h"

namespace lf::js {

template <>
struct Shape<Rotated> {
  static void fields(auto& it, const auto& visit) {
    visit("loadings", it.loadings);
    visit("matrix", it.matrix);
    visit("factorCorrelation", it.factorCorrelation);
    visit("report", it.report);
  }
};

template <>
struct Shape<ParallelAnalysisOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("simulations", it.simulations);
    visit("quantile", it.quantile);
    visit("seed", it.seed);
  }
};

template <>
struct Shape<Scree> {
  static void fields(auto& it, const auto& visit) {
    visit("nComponents", it.count);
    visit("eigenvalues", it.eigenvalues);
    visit("thresholds", it.thresholds);
  }
};

template <>
struct Shape<ParallelAnalysis> {
  static void fields(auto& it, const auto& visit) {
    Shape<Scree>::fields(it.factors, visit);
    visit("principal", it.components);
    visit("report", it.report);
  }
};

template <>
struct Shape<SamplingAdequacy> {
  static void fields(auto& it, const auto& visit) {
    visit("overall", it.overall);
    visit("perFeature", it.perFeature);
    visit("report", it.report);
  }
};

template <>
struct Shape<Sphericity> {
  static void fields(auto& it, const auto& visit) {
    visit("chiSquare", it.chiSquare);
    visit("dof", it.dof);
    visit("pValue", it.pValue);
    visit("report", it.report);
  }
};

template <>
struct Shape<Polychoric> {
  static void fields(const Polychoric& it, const auto& visit) {
    visit("correlation", it.estimate.moments.covariance);
    visit("thresholds", listOf(it.answers.items(), &Item::thresholds));
    visit("categories", listOf(it.answers.items(), &Item::categories));
    visit("report", it.report);
  }
};

template <>
struct Shape<Reliability> {
  static void fields(auto& it, const auto& visit) {
    visit("alpha", it.alpha);
    visit("omega", it.omega);
    visit("itemTotal", it.itemTotal);
    visit("alphaIfDropped", it.alphaIfDropped);
    visit("report", it.report);
  }
};

namespace {

Headway headwayOf(const Request& request) {
  if (!request.has("observer")) return {};
  return Headway([&request](double fraction) {
    if (request.progressIsDue()) request.sendProgress({0, 0, fraction}, val::undefined());
  });
}

Polychoric polychoricOf(const Request& request, const Headway& headway = {}) {
  return {request.get<Matrix>("x"), headway};
}

val rotateLoadings(const Request& request) {
  return write(rotate(request.get<Matrix>("loadings"), request.options<RotationOptions>()));
}

ParallelAnalysis parallelAnalysis(const Moments& moments, const ParallelAnalysisOptions& options,
                                  const Headway& headway) {
  return lf::parallelAnalysis(EstimatedMoments{moments}, options, headway);
}
using lf::parallelAnalysis;

val countFactors(const Request& request) {
  const Headway headway = headwayOf(request);
  const auto options = request.options<ParallelAnalysisOptions>();
  if (wantsPolychoric(request)) {
    return write(parallelAnalysis(polychoricOf(request), options, headway));
  }
  return withMomentsOrData(
      request, [&](const auto& data) { return parallelAnalysis(data, options, headway); });
}

EstimatedMoments requireRegularMoments(const Moments& moments, const char* /*purpose*/) {
  return {moments};
}
using lf::requireRegularMoments;

val samplingAdequacy(const Request& request) {
  if (wantsPolychoric(request)) return write(kmo(polychoricOf(request)));
  return withMomentsOrData(
      request, [](const auto& data) { return kmo(requireRegularMoments(data, "kmo")); });
}

val sphericity(const Request& request) {
  return withMomentsOrData(request, [](const auto& data) {
    return bartlettSphericity(requireRegularMoments(data, "bartlettSphericity"));
  });
}

val polychoricCorrelations(const Request& request) {
  Polychoric result = polychoricOf(request, headwayOf(request));
  result.markUnseenPairs();
  return write(result);
}

val scaleReliability(const Request& request) {
  const auto reversed = request.get<Indices>("reverse");
  Report doubts;
  Moments moments;
  if (wantsPolychoric(request)) {
    const Polychoric polychoric = polychoricOf(request);
    polychoric.requireAllPairs("reliability");
    moments = polychoric.estimate.moments;
    doubts = polychoric.report;
  } else if (request.has("moments")) {
    moments = request.get<Moments>("moments");
    if (const auto smoothing = smoothCovariance(moments)) doubts.warnings.push_back(*smoothing);
  } else {
    moments = pairwiseCovariances(request.get<Matrix>("x"));
  }
  Reliability result = reliability(moments, reversed);
  addWarnings(result.report, doubts);
  return write(result);
}

EMSCRIPTEN_BINDINGS(factor_tools) {
  expose<polychoricCorrelations>("polychoric");
  expose<scaleReliability>("reliability");
  expose<rotateLoadings>("rotate");
  expose<countFactors>("parallelAnalysis");
  expose<samplingAdequacy>("kmo");
  expose<sphericity>("bartlettSphericity");
}

}  // namespace
}  // namespace lf::js

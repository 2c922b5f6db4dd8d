// Rotation, parallel analysis and the tests of adequacy.
#include "bindings/moments.h"
#include "bindings/rotation.h"
#include "factors/adequacy.h"
#include "factors/correlations.h"
#include "factors/parallel_analysis.h"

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

namespace {

val rotateLoadings(const Request& request) {
  return write(rotate(request.get<Matrix>("loadings"), request.options<RotationOptions>()));
}

ParallelAnalysis parallelAnalysis(const Moments& moments, const ParallelAnalysisOptions& options,
                                  const Headway& headway) {
  return lf::parallelAnalysis(EstimatedMoments{moments}, options, headway);
}
using lf::parallelAnalysis;

val countFactors(const Request& request) {
  const auto send = [&](double fraction) {
    if (request.progressIsDue()) request.sendProgress({0, 0, fraction}, val::undefined());
  };
  const Headway headway = request.has("observer") ? Headway(send) : Headway();
  return withMomentsOrData(request, [&](const auto& data) {
    return parallelAnalysis(data, request.options<ParallelAnalysisOptions>(), headway);
  });
}

EstimatedMoments requireRegularMoments(const Moments& moments, const char* /*purpose*/) {
  return {moments};
}
using lf::requireRegularMoments;

val samplingAdequacy(const Request& request) {
  return withMomentsOrData(
      request, [](const auto& data) { return kmo(requireRegularMoments(data, "kmo")); });
}

val sphericity(const Request& request) {
  return withMomentsOrData(request, [](const auto& data) {
    return bartlettSphericity(requireRegularMoments(data, "bartlettSphericity"));
  });
}

EMSCRIPTEN_BINDINGS(factor_tools) {
  expose<rotateLoadings>("rotate");
  expose<countFactors>("parallelAnalysis");
  expose<samplingAdequacy>("kmo");
  expose<sphericity>("bartlettSphericity");
}

}  // namespace
}  // namespace lf::js

#include "factors/factor_analysis.h"
#include "bindings/gaussian.h"
#include "bindings/moments.h"
#include "bindings/rotation.h"

namespace lf::js {

template <>
struct Choices<Extraction> {
  static constexpr auto kOption = "method";
  static constexpr std::array kNames{"ml", "em", "minres"};
};

template <>
struct Shape<FactorOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("nComponents", it.nComponents);
    visit("method", it.method);
    visit("maxIterations", it.maxIterations);
    visit("tolerance", it.tolerance);
    Shape<RotationOptions>::fields(it.rotation, visit);
  }
};

template <>
struct Shape<FitIndices> {
  static void fields(auto& it, const auto& visit) {
    visit("chiSquare", it.chiSquare);
    visit("dof", it.dof);
    visit("pValue", it.pValue);
    visit("rmsea", it.rmsea);
    visit("rmseaInterval", it.rmseaInterval);
    visit("tli", it.tli);
    visit("cfi", it.cfi);
    visit("srmr", it.srmr);
    visit("bic", it.bic);
  }
};

template <>
struct Shape<FactorModel> {
  static void fields(const FactorModel& it, const auto& visit) {
    Shape<GaussianModel>::fields(it.distribution, visit);
    const FactorSummary summary = it.summary();
    visit("standardizedLoadings", summary.standardizedLoadings);
    visit("structure", summary.structure);
    visit("uniquenesses", summary.uniquenesses);
    visit("communalities", summary.communalities);
    visit("explainedVarianceRatio", summary.explainedVarianceRatio);
    visit("fitIndices", it.fitIndices);
    visit("sampleCounts", it.sampleCounts);
  }
};

namespace {

val factorFit(const Request& request) {
  return withMomentsOrData(request, [&](const auto& data) {
    return fitFactors(data, request.options<FactorOptions>(), request.observer<FactorModel>());
  });
}

val factorFromParameters(const Request& request) {
  return write(FactorModel{request.get<GaussianModel>("model")});
}

EMSCRIPTEN_BINDINGS(factor_analysis) {
  expose<factorFit>("factorFit");
  expose<factorFromParameters>("factorFromParameters");
}

}  // namespace
}  // namespace lf::js

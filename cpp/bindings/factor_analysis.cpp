#include "factors/factor_analysis.h"
#include "bindings/gaussian.h"
#include "bindings/moments.h"
#include "bindings/ordinal.h"
#include "bindings/rotation.h"
#include "factors/confirmatory.h"
#include "factors/study.h"

namespace lf::js {

template <>
struct Choices<Extraction> {
  static constexpr auto kOption = "method";
  static constexpr std::array kNames{"ml", "em", "minres", "paf"};
};

template <>
struct Shape<FactorOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("nComponents", it.nComponents);
    visit("method", it.method);
    visit("correlation", it.correlation);
    visit("resamples", it.resamples);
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
struct Shape<Intervals> {
  static void fields(auto& it, const auto& visit) {
    visit("lower", it.lower);
    visit("upper", it.upper);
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
    visit("loadingIntervals", it.loadingIntervals);
    if (it.ordinal) {
      visit("categories", listOf(it.ordinal->items, &Item::categories));
      visit("thresholds", listOf(it.ordinal->items, &Item::thresholds));
    }
    if (!it.factorNames.empty()) {
      val names = val::array();
      for (const std::string& name : it.factorNames) names.call<void>("push", write(name));
      visit("factorNames", names);
    }
    if (it.errors) {
      visit("standardErrors", it.errors->loadings);
      visit("standardizedErrors", it.errors->standardized);
      visit("factorCorrelationErrors", it.errors->factorCorrelation);
    }
  }
};

namespace {

/// From an array of `{ name, features }`.
Pattern patternOf(const val& factors) {
  const auto count = factors.isUndefined() ? 0 : Request(factors).get<std::size_t>("length");
  Pattern pattern{std::vector<Indices>(count), std::vector<std::string>(count)};
  for (std::size_t c = 0; c < count; ++c) {
    const Request factor(factors[c]);
    read(factor["features"], pattern.features[c]);
    pattern.names[c] = factor["name"].as<std::string>();
  }
  return pattern;
}

val factorFit(const Request& request) {
  auto options = request.options<FactorOptions>();
  options.pattern = patternOf(request["pattern"]);
  const auto observer = request.observer<FactorModel>();
  const bool needsRows = wantsPolychoric(request) || options.resamples > 0;
  if ((needsRows || options.isConfirmatory()) && !request.has("moments")) {
    // A pattern alone needs no more than the moments, which spares copies of many rows.
    if (const auto moments = needsRows ? std::nullopt : momentsInBatches(request)) {
      return write(confirmFactors(*moments, options, observer));
    }
    return write(studyFactors(request.get<Matrix>("x"), options, observer));
  }
  if (options.resamples > 0) {
    refuse("option", "resamples needs the rows themselves, not their Moments.");
  }
  return withMomentsOrData(request, [&]<class Data>(const Data& data) {
    if constexpr (std::is_same_v<Data, Moments>) {
      if (options.isConfirmatory()) return confirmFactors(data, options, observer);
    }
    return fitFactors(data, options, observer);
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

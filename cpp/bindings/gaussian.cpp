// PPCA and factor analysis: the fits, and the members that they share.
#include "bindings/batches.h"
#include "bindings/moments.h"
#include "factors/adequacy.h"
#include "factors/correlations.h"
#include "factors/factor_analysis.h"
#include "gaussian/inference.h"
#include "gaussian/ppca.h"

namespace lf::js {

template <>
struct Choices<PpcaMethod> {
  static constexpr auto kOption = "method";
  static constexpr std::array kNames{"auto", "em"};
};

template <>
struct Choices<Extraction> {
  static constexpr auto kOption = "method";
  static constexpr std::array kNames{"ml", "em", "minres"};
};

template <>
struct Choices<Scores> {
  static constexpr auto kOption = "method";
  static constexpr std::array kNames{"regression", "bartlett"};
};

template <>
struct Choices<Rotation> {
  static constexpr auto kOption = "rotation";
  static constexpr std::array kNames{"none", "varimax", "quartimax", "promax", "oblimin", "geomin"};
};

template <>
struct Shape<PpcaOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("nComponents", it.nComponents);
    visit("method", it.method);
    visit("scale", it.scale);
    visit("maxIterations", it.stopping.maxIterations);
    visit("tolerance", it.stopping.tolerance);
    visit("seed", it.seed);
  }
};

template <>
struct Shape<Ppca> {
  static void fields(auto& it, const auto& visit) {
    visit("mean", it.mean);
    visit("loadings", it.loadings);
    visit("scale", it.scale);
    visit("noiseVariance", it.noiseVariance);
  }
};

template <>
struct Shape<RotationOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("rotation", it.rotation);
    visit("normalize", it.normalize);
    visit("seed", it.seed);
  }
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
struct Shape<GaussianModel> {
  static void fields(auto& it, const auto& visit) {
    visit("mean", it.mean);
    visit("loadings", it.loadings);
    visit("noiseVariance", it.noise);
    visit("factorCorrelation", it.factorCorrelation);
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
  }
};

template <class T>
struct Shape<Outliers<T>> {
  static void fields(auto& it, const auto& visit) {
    visit("distance", it.distance);
    visit("dof", it.dof);
    visit("pValue", it.pValue);
    visit("residuals", it.residuals);
  }
};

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
  }
};

template <>
struct Shape<SamplingAdequacy> {
  static void fields(auto& it, const auto& visit) {
    visit("overall", it.overall);
    visit("perFeature", it.perFeature);
  }
};

template <>
struct Shape<Sphericity> {
  static void fields(auto& it, const auto& visit) {
    visit("chiSquare", it.chiSquare);
    visit("dof", it.dof);
    visit("pValue", it.pValue);
  }
};

namespace {

GaussianModel distributionIn(const Request& request) {
  if (Request(request["model"]).has("factorCorrelation"))
    return request.get<GaussianModel>("model");
  return request.get<Ppca>("model").distribution();
}

/// Calls map(model, rows) for each batch.
template <class Map>
val mapWithModel(const Request& request, const Map& map) {
  const GaussianModel model = distributionIn(request);
  return mapRows(request, model.features(), [&](auto& x) { return map(model, x); });
}

val ppcaFit(const Request& request) {
  return withMomentsOrData(request, [&](const auto& data) {
    return fitPpca(data, request.options<PpcaOptions>(), request.observer<Ppca>());
  });
}

val factorFit(const Request& request) {
  return withMomentsOrData(request, [&](const auto& data) {
    return fitFactors(data, request.options<FactorOptions>(), request.observer<FactorModel>());
  });
}

val factorFromParameters(const Request& request) {
  return write(FactorModel{request.get<GaussianModel>("model")});
}

val gaussianTransform(const Request& request) {
  const Scores scores = request.get("method", Scores::kRegression);
  return mapWithModel(request, [&]<class T>(const GaussianModel& model, const Rows<T>& x) {
    return factorScores<T>(model, x, scores);
  });
}

val gaussianPosteriorCovariance(const Request& request) {
  return write(posteriorCovariance(distributionIn(request), request.get<Matrix>("x")));
}

val gaussianScoreSamples(const Request& request) {
  return mapWithModel(request, []<class T>(const GaussianModel& model, const Rows<T>& x) {
    return logLikelihoods<T>(model, x);
  });
}

val gaussianScore(const Request& request) {
  Vector scores;
  read(gaussianScoreSamples(request), scores);
  requireRows(static_cast<double>(scores.size()), 1, "score");
  return write(scores.mean());
}

val gaussianImpute(const Request& request) {
  return mapWithModel(request,
                      [](const auto& model, auto& x) { return impute(model, std::move(x)); });
}

val gaussianOutliers(const Request& request) {
  return mapWithModel(request, []<class T>(const GaussianModel& model, const Rows<T>& x) {
    return outliers<T>(model, x);
  });
}

val gaussianCovariance(const Request& request) {
  return write(distributionIn(request).covariance());
}

val gaussianSample(const Request& request) {
  return write(distributionIn(request).sample(request.get<Index>("count"),
                                              request.get("seed", kDefaultSeed)));
}

val rotateLoadings(const Request& request) {
  return write(rotate(request.get<Matrix>("loadings"), request.options<RotationOptions>()));
}

val countFactors(const Request& request) {
  return withMomentsOrData(request, [&](const auto& data) {
    return parallelAnalysis(data, request.options<ParallelAnalysisOptions>());
  });
}

EstimatedMoments requireRegularMoments(const Moments& moments, const char* /*purpose*/) {
  return {moments};
}
using lf::requireRegularMoments;

val samplingAdequacy(const Request& request) {
  return withMomentsOrData(
      request, [](const auto& data) { return kmo(requireRegularMoments(data, "kmo").moments); });
}

val sphericity(const Request& request) {
  return withMomentsOrData(request, [](const auto& data) {
    return bartlettSphericity(requireRegularMoments(data, "bartlettSphericity"));
  });
}

EMSCRIPTEN_BINDINGS(gaussian) {
  expose<ppcaFit>("ppcaFit");
  expose<factorFit>("factorFit");
  expose<factorFromParameters>("factorFromParameters");
  expose<gaussianTransform>("gaussianTransform");
  expose<gaussianPosteriorCovariance>("gaussianPosteriorCovariance");
  expose<gaussianScoreSamples>("gaussianScoreSamples");
  expose<gaussianScore>("gaussianScore");
  expose<gaussianImpute>("gaussianImpute");
  expose<gaussianOutliers>("gaussianOutliers");
  expose<gaussianCovariance>("gaussianCovariance");
  expose<gaussianSample>("gaussianSample");
  expose<rotateLoadings>("rotate");
  expose<countFactors>("parallelAnalysis");
  expose<samplingAdequacy>("kmo");
  expose<sphericity>("bartlettSphericity");
}

}  // namespace
}  // namespace lf::js

// The members that PPCA and factor analysis share.
#include "bindings/gaussian.h"
#include "bindings/batches.h"
#include "factors/ordinal_model.h"
#include "gaussian/inference.h"

namespace lf::js {

template <>
struct Choices<Scores> {
  static constexpr auto kOption = "method";
  static constexpr std::array kNames{"regression", "bartlett"};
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

namespace {

bool isPpca(const Request& request) { return !Request(request["model"]).has("factorCorrelation"); }

GaussianModel distributionIn(const Request& request) {
  if (isPpca(request)) return request.get<Ppca>("model").distribution();
  return request.get<GaussianModel>("model");
}

/// Of a factor model that was fitted to polychoric correlations.
std::optional<OrdinalModel> ordinalIn(const Request& request) {
  const Request model(request["model"]);
  if (isPpca(request) || !model.has("thresholds")) return std::nullopt;
  const auto noise = model.get<Vector>("uniquenesses");
  OrdinalModel ordinal{{Vector::Zero(noise.size()), model.get<Matrix>("standardizedLoadings"),
                        noise, model.get<Matrix>("factorCorrelation")},
                       Items(noise.size())};
  for (std::size_t j = 0; j < ordinal.items.size(); ++j) {
    read(model["categories"][j], ordinal.items[j].categories);
    read(model["thresholds"][j], ordinal.items[j].thresholds);
  }
  return ordinal;
}

std::optional<Training> trainingIn(const Request& request) {
  const auto rows = request.get<double>("nSamples");
  if (rows == 0) return std::nullopt;
  const Request model(request["model"]);
  const Vector allRows = Vector::Constant(model.get<Vector>("mean").size(), rows);
  return Training{model.get("sampleCounts", allRows), isPpca(request)};
}

/// Calls map(model, rows) for each batch.
template <class Map>
val mapWithModel(const Request& request, const Map& map) {
  const GaussianModel model = distributionIn(request);
  return mapRows(request, model.features(), [&](auto& x) { return map(model, x); });
}

val gaussianTransform(const Request& request) {
  const Scores scores = request.get("method", Scores::kRegression);
  const auto ordinal = ordinalIn(request);
  return mapWithModel(
      request, [&]<class T>(const GaussianModel& model, const Rows<T>& x) -> Rows<T> {
        if (ordinal) return ordinal->scores(x.template cast<double>(), scores).template cast<T>();
        return factorScores<T>(model, x, scores);
      });
}

val gaussianPosteriorCovariance(const Request& request) {
  const auto x = request.get<Matrix>("x");
  const auto ordinal = ordinalIn(request);
  return write(ordinal ? ordinal->scoreCovariance(x)
                       : posteriorCovariance(distributionIn(request), x));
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
  const auto training = trainingIn(request);
  return mapWithModel(request, [&]<class T>(const GaussianModel& model, const Rows<T>& x) {
    return outliers<T>(model, training, x);
  });
}

val gaussianCovariance(const Request& request) {
  return write(distributionIn(request).covariance());
}

val gaussianSample(const Request& request) {
  const auto count = request.get<Index>("count");
  const Seed seed = request.get("seed", kDefaultSeed);
  const auto ordinal = ordinalIn(request);
  return write(ordinal ? ordinal->sample(count, seed)
                       : distributionIn(request).sample(count, seed));
}

EMSCRIPTEN_BINDINGS(gaussian) {
  expose<gaussianTransform>("gaussianTransform");
  expose<gaussianPosteriorCovariance>("gaussianPosteriorCovariance");
  expose<gaussianScoreSamples>("gaussianScoreSamples");
  expose<gaussianScore>("gaussianScore");
  expose<gaussianImpute>("gaussianImpute");
  expose<gaussianOutliers>("gaussianOutliers");
  expose<gaussianCovariance>("gaussianCovariance");
  expose<gaussianSample>("gaussianSample");
}

}  // namespace
}  // namespace lf::js

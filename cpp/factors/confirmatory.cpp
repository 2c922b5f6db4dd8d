#include "factors/confirmatory.h"

#include "factors/correlations.h"
#include "factors/estimators.h"
#include "factors/extraction.h"
#include "factors/reporting.h"
#include "linalg/products.h"
#include "linalg/simd.h"

namespace lf {
namespace {

/// Of the model's loadings, in its own scale and standardized, and of Φ.
StandardErrors standardErrors(const Pattern& pattern, const GaussianModel& model,
                              const Matrix& covariance) {
  const Index d = model.features();
  const Index k = model.components();
  GaussianModel errors{model.mean, Matrix::Zero(d, k), model.noise, Matrix::Zero(k, k)};
  const std::vector<double*> places = pattern.parametersIn(errors);
  for (Index a = 0; a < covariance.rows(); ++a) *places[a] = std::sqrt(covariance(a, a));
  mirrorLower(errors.factorCorrelation);
  StandardErrors result{errors.loadings, errors.loadings, errors.factorCorrelation};
  const Tangents tangents(pattern, model);
  const Index count = tangents.u.rows();
  if (covariance.rows() < count) return result;  // Ψ is not free, since the variances are 1.

  // The delta method, for w / √Cⱼⱼ.
  const Matrix fitted = model.covariance();
  Vector slopes(count);
  Index own = 0;
  for (Index c = 0; c < k; ++c) {
    for (const Index j : pattern.features[c]) {
      const double factor = model.loadings(j, c) / fitted(j, j);
      for (Index a = 0; a < count; ++a) slopes[a] = -factor * tangents.u(a, j) * tangents.v(a, j);
      ++slopes[own++];
      double variance = 0;
      for (Index a = 0; a < count; ++a) {
        variance += slopes[a] * simd::dot(covariance.row(a).data(), slopes.data(), count);
      }
      result.standardized(j, c) = std::sqrt(std::max(variance, 0.0) / fitted(j, j));
    }
  }
  return result;
}

/// The features that a pattern names, among all the columns.
class NamedFeatures {
 public:
  NamedFeatures(const FactorOptions& options, ColumnSummary columns)
      : options_(&options), pattern_(options.pattern), columns_(std::move(columns)) {
    requireVaryingColumns(columns_);
    Indices positions(columns_.mean.size(), 0);
    for (const Indices& features : pattern_.features) {
      for (const Index j : features) positions[j] = 1;
    }
    for (Index j = 0; j < std::ssize(positions); ++j) {
      if (std::exchange(positions[j], std::ssize(named_)) == 1) named_.push_back(j);
    }
    for (Indices& features : pattern_.features) {
      for (Index& j : features) j = positions[j];
    }
  }

  [[nodiscard]] Matrix of(const Matrix& x) const {
    Matrix part(x.rows(), std::ssize(named_));
    for (Index i = 0; i < part.rows(); ++i) {
      for (Index j = 0; j < part.cols(); ++j) part(i, j) = x(i, named_[j]);
    }
    return part;
  }

  [[nodiscard]] Moments of(Moments moments) const {
    const Vector mean = moments.mean;
    moments.mean.resize(std::ssize(named_));
    for (Index j = 0; j < moments.mean.size(); ++j) moments.mean[j] = mean[named_[j]];
    moments.covariance = among(moments.covariance, named_);
    moments.steps = {};
    return moments;
  }

  /// Where gaps let the other columns tell more of a column's mean and variance than it does alone.
  void standardizeBy(const Moments& moments) {
    for (Index j = 0; j < moments.mean.size(); ++j) {
      columns_.mean[named_[j]] = moments.mean[j];
      columns_.variance[named_[j]] = moments.covariance(j, j);
    }
  }

  /// Runs `estimate` on the named features, and gives its result and its errors for all columns.
  [[nodiscard]] Fitted<FactorModel> fit(
      const Observer<FactorModel>& observer, bool wantsInference,
      const std::function<PatternEstimate(const PatternTask&)>& estimate) const {
    const PatternTask task{
        pattern_, options_->stopping(kExtractionStopping),
        convertSnapshots<GaussianModel>(
            observer, [this](const GaussianModel& model) { return modelOfAll(model); }),
        wantsInference};
    try {
      auto [fit, indices, covariance] = estimate(task);
      Fitted<FactorModel> result{modelOfAll(fit.model), std::move(fit.report)};
      for (Warning& warning : result.report.warnings) warning.message = renumbered(warning.message);
      result.model.fitIndices = indices;
      if (covariance) {
        const StandardErrors errors = standardErrors(pattern_, fit.model, *covariance);
        result.model.errors = {withAllRows(errors.loadings, true),
                               withAllRows(errors.standardized, false), errors.factorCorrelation};
      }
      return result;
    } catch (const Error& error) {
      refuse(error.code, renumbered(error.what()));
    }
  }

 private:
  [[nodiscard]] Matrix withAllRows(const Matrix& part, bool inUnits) const {
    Matrix all = Matrix::Zero(columns_.mean.size(), part.cols());
    for (Index j = 0; j < part.rows(); ++j) {
      const double scale = inUnits ? std::sqrt(columns_.variance[named_[j]]) : 1;
      for (Index c = 0; c < part.cols(); ++c) all(named_[j], c) = scale * part(j, c);
    }
    return all;
  }

  [[nodiscard]] FactorModel modelOfAll(const GaussianModel& part) const {
    FactorModel all{{columns_.mean, withAllRows(part.loadings, true), columns_.variance,
                     part.factorCorrelation}};
    for (Index j = 0; j < part.features(); ++j) {
      all.distribution.mean[named_[j]] += std::sqrt(columns_.variance[named_[j]]) * part.mean[j];
      all.distribution.noise[named_[j]] *= part.noise[j];
    }
    all.factorNames = pattern_.names;
    return all;
  }

  /// A message about the named features, with their numbers among all the columns.
  [[nodiscard]] std::string renumbered(const std::string& message) const {
    std::string result;
    for (const char* next = message.c_str(); *next != 0;) {
      result += *next;
      if (*next++ != '{') continue;
      const char* end = next;
      std::size_t j = 0;
      while (*end >= '0' && *end <= '9') j = 10 * j + (*end++ - '0');
      if (end == next || j >= named_.size()) continue;
      result += wordsFor(named_[j]);
      next = end;
    }
    return result;
  }

  const FactorOptions* options_;
  Pattern pattern_;  // By the positions among the named features.
  ColumnSummary columns_;
  Indices named_;
};

constexpr const char* kPurpose = "Confirmatory analysis";

}  // namespace

Fitted<FactorModel> confirmFactors(const Matrix& x, const FactorOptions& options,
                                   const Observer<FactorModel>& observer, bool wantsInference) {
  requireSampleRows<double>(x);
  const bool isOrdinal = options.correlation == Correlation::kPolychoric;
  const Vector ones = Vector::Ones(x.cols());
  NamedFeatures features(options, isOrdinal ? ColumnSummary{2, Vector::Zero(x.cols()), ones}
                                            : summarizeObserved<double>(x));
  const Matrix rows = features.of(x);
  return features.fit(observer, wantsInference, [&](const PatternTask& task) {
    std::optional<Polychoric> polychoric;
    if (isOrdinal) {
      requireIndependentInCompleteRows<double>(rows);
      polychoric.emplace(rows, Headway(), false);
    }
    const EstimatedMoments estimate =
        polychoric ? polychoric->estimate : requireRegularMoments<double>(rows, kPurpose);
    features.standardizeBy(estimate.moments);
    PatternEstimate result = polychoric ? fitByWeightedSquares(task, *polychoric)
                                        : fitByLikelihood(task, estimate, rows);
    if (polychoric) addWarnings(result.fit.report, polychoric->report);
    if (estimate.pairs) estimate.pairs->warnOfUnseenPairs(result.fit.report);
    return result;
  });
}

Fitted<FactorModel> confirmFactors(const Moments& moments, const FactorOptions& options,
                                   const Observer<FactorModel>& observer) {
  const NamedFeatures features(options, moments.columns());
  Fitted<FactorModel> fit = features.fit(observer, true, [&](const PatternTask& task) {
    const Moments named = features.of(moments);
    requireRows(named.count, named.mean.size() + 1, kPurpose);
    requireIndependentColumns(named);
    return fitByLikelihood(task, {named}, {});
  });
  fit.model.sampleCounts = Vector::Constant(moments.mean.size(), moments.count);
  return fit;
}

}  // namespace lf

// Factor analysis: a Gaussian model in which each feature has its own noise variance.
#pragma once

#include "factors/fit_indices.h"
#include "factors/ordinal_model.h"
#include "factors/pattern.h"
#include "factors/polychoric.h"
#include "rotation/rotation.h"
#include "runtime/report.h"

namespace lf {

enum class Extraction : std::uint8_t { kLikelihood, kEm, kMinres, kPrincipalAxes };

struct FactorOptions {
  std::optional<Index> nComponents;  ///< By parallel analysis, if not given.
  Extraction method = Extraction::kLikelihood;
  RotationOptions rotation;
  std::optional<int> maxIterations;  ///< Each solver has its own defaults.
  std::optional<double> tolerance;
  // `fitFactors` leaves these to `studyFactors`.
  Correlation correlation = Correlation::kPearson;
  Pattern pattern{};
  Index resamples = 0;

  [[nodiscard]] bool isConfirmatory() const { return pattern.factors() > 0; }

  [[nodiscard]] bool isLikelihood() const {
    return method == Extraction::kLikelihood || method == Extraction::kEm;
  }

  [[nodiscard]] Stopping stopping(const Stopping& defaults) const {
    return {maxIterations.value_or(defaults.maxIterations), tolerance.value_or(defaults.tolerance)};
  }
};

/// For features divided by the spreads that the model gives them.
struct FactorSummary {
  Matrix standardizedLoadings;
  Matrix structure;  ///< The correlations of features with factors.
  Vector uniquenesses;
  Vector communalities;
  Vector explainedVarianceRatio;
};

/// 0 for what is not free.
struct StandardErrors {
  Matrix loadings;
  Matrix standardized;
  Matrix factorCorrelation;
};

struct Intervals {
  Matrix lower;
  Matrix upper;
};

struct FactorModel {
  GaussianModel distribution;
  FitIndices fitIndices{};
  std::optional<Vector> sampleCounts{};   ///< The number of fitted rows that had each feature.
  std::optional<OrdinalModel> ordinal{};  ///< If `distribution` is its linear form.
  std::vector<std::string> factorNames{};
  std::optional<StandardErrors> errors{};
  std::optional<Intervals> loadingIntervals{};

  [[nodiscard]] FactorSummary summary() const;
};

template <class T>
Fitted<FactorModel> fitFactors(const View<T>& x, const FactorOptions& options,
                               const Observer<FactorModel>& observer);
Fitted<FactorModel> fitFactors(const Moments& moments, const FactorOptions& options,
                               const Observer<FactorModel>& observer);

/// A model of the responses behind answers on a scale, from their polychoric correlations.
Fitted<FactorModel> fitResponses(const Matrix& x, const FactorOptions& options,
                                 const Observer<FactorModel>& observer);

}  // namespace lf

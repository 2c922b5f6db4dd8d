// Factor analysis: a Gaussian model in which each feature has its own noise variance.
#pragma once

#include "factors/fit_indices.h"
#include "rotation/rotation.h"
#include "runtime/report.h"

namespace lf {

enum class Extraction : std::uint8_t { kLikelihood, kEm, kMinres };

struct FactorOptions {
  std::optional<Index> nComponents;  ///< By parallel analysis, if not given.
  Extraction method = Extraction::kLikelihood;
  RotationOptions rotation;
  std::optional<int> maxIterations;  ///< Each solver has its own defaults.
  std::optional<double> tolerance;
};

/// For features divided by the spreads that the model gives them.
struct FactorSummary {
  Matrix standardizedLoadings;
  Matrix structure;  ///< The correlations of features with factors.
  Vector uniquenesses;
  Vector communalities;
  Vector explainedVarianceRatio;
};

struct FactorModel {
  GaussianModel distribution;
  FitIndices fitIndices{};
  std::optional<Vector> sampleCounts{};  ///< The number of fitted rows that had each feature.

  [[nodiscard]] FactorSummary summary() const;
};

template <class T>
Fitted<FactorModel> fitFactors(const View<T>& x, const FactorOptions& options,
                               const Observer<FactorModel>& observer);
Fitted<FactorModel> fitFactors(const Moments& moments, const FactorOptions& options,
                               const Observer<FactorModel>& observer);

}  // namespace lf

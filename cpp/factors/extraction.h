// Factors from a correlation matrix: the best of several starts, unless the first leaves no doubt.
#pragma once

#include "factors/profile.h"

namespace lf {

inline constexpr Stopping kExtractionStopping{1000, 1e-7};
inline constexpr Stopping kPrincipalAxesStopping{1000, 1e-3};  ///< The tolerance is SPSS's.

struct ExtractionOptions {
  Index factors;
  double count;  ///< The number of rows behind the correlations.
  Criterion criterion = Criterion::kLikelihood;
  Stopping stopping = kExtractionStopping;
  Seed seed = kDefaultSeed;
  /// The likelihood's objective is the mean log-likelihood of a standardized row, plus this.
  double logLikelihoodOffset = 0;
};

struct Extracted {
  Fitted<GaussianModel> best;
  std::vector<GaussianModel> rivals;  ///< The next best local optima that were met, best first.
};

/// Each start after the first counts as one iteration.
Extracted extractFactors(const Matrix& correlation, const ExtractionOptions& options,
                         const Observer<GaussianModel>& observer = {});

/// Principal axis factoring: from the squared multiple correlations, the communalities of the
/// leading eigenvectors again and again, until none changes by more than the tolerance. That
/// largest change is the objective.
Fitted<GaussianModel> factorPrincipalAxes(const Matrix& correlation, Index k,
                                          const Stopping& stopping,
                                          const Observer<GaussianModel>& observer = {});

}  // namespace lf

// Maximum likelihood for a Gaussian factor model by EM, from a covariance or from rows with gaps.
#pragma once

#include "gaussian/gaussian_model.h"
#include "gaussian/observations.h"
#include "runtime/report.h"

namespace lf {

inline constexpr Stopping kEmStopping{5000, 1e-9};

struct EmOptions {
  bool sharedNoise;   ///< One variance for all features, as in PPCA.
  double noiseFloor;  ///< The least variance allowed.
  Stopping stopping;
  /// Added to each log-likelihood, to report it in the units of the caller's data.
  double logLikelihoodOffset = 0;
};

/// For data of mean zero. The objective is the mean log-likelihood of a row.
Fitted<GaussianModel> fitByEm(const Matrix& covariance, const GaussianModel& start,
                              const EmOptions& options, const Observer<GaussianModel>& observer);

/// The objective is the mean log-likelihood of a row's observed entries.
Fitted<GaussianModel> fitByEm(const Observations& data, const GaussianModel& start,
                              const EmOptions& options, const Observer<GaussianModel>& observer);

/// `fit`, or if `start` is more likely by more than the tolerance, the same run carried on from
/// there.
Fitted<GaussianModel> resumeIfBetter(Fitted<GaussianModel> fit, const Matrix& covariance,
                                     const GaussianModel& start, EmOptions options,
                                     const Observer<GaussianModel>& observer);

/// The only start, or the end of the best of short runs from each.
GaussianModel mostPromising(const Observations& data, const std::vector<GaussianModel>& starts,
                            EmOptions options);

/// −Σ log scale over the observed entries, per row: what scaling does to the log-likelihood.
template <class T>
double logJacobian(const View<T>& x, const Vector& scale) {
  double total = 0;
  const Vector logs = scale.array().log();
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index j = 0; j < x.cols(); ++j) total -= std::isnan(x(i, j)) ? 0 : logs[j];
  }
  return total / static_cast<double>(x.rows());
}

}  // namespace lf

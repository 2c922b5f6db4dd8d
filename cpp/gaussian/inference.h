// What a Gaussian model says of new rows, any of whose entries may be missing.
#pragma once

#include "gaussian/distance_law.h"
#include "gaussian/posterior.h"

namespace lf {

template <class T>
Rows<T> factorScores(const GaussianModel& model, const View<T>& x, Scores scores);

/// Cov[h | x] for the first row of x.
Matrix posteriorCovariance(const GaussianModel& model, const Matrix& x);

/// The log-density of each row's observed entries.
template <class T>
Vector logLikelihoods(const GaussianModel& model, const View<T>& x);

/// x with each gap replaced by its conditional mean.
template <class T>
Rows<T> impute(const GaussianModel& model, Rows<T> x);

template <class T>
struct Outliers {
  Vector distance;  ///< Mahalanobis.
  Vector dof;
  Vector pValue;
  Rows<T> residuals;  ///< x − b − W E[h | x], and 0 in the gaps.
};

/// With `training`, the p-values allow for the error of the fit.
template <class T>
Outliers<T> outliers(const GaussianModel& model, const std::optional<Training>& training,
                     const View<T>& x);

}  // namespace lf

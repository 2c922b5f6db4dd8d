// How much of the variance of a scale's total its items have in common.
#pragma once

#include "runtime/report.h"
#include "stats/moments.h"

namespace lf {

struct Reliability {
  double alpha;           ///< Cronbach's.
  double omega;           ///< McDonald's: (Σ w)² / ((Σ w)² + Σ ψ), for one factor.
  Vector itemTotal;       ///< Each item's correlation with the total of the others.
  Vector alphaIfDropped;  ///< NaN where only one item would be left.
  Report report{};
};

/// Each covariance from the rows that have both its columns.
Moments pairwiseCovariances(const Matrix& x);

Reliability reliability(Moments moments, const Indices& reversed);

}  // namespace lf

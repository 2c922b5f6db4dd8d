// A factor model of the responses behind answers on a scale.
#pragma once

#include "factors/answers.h"
#include "gaussian/posterior.h"

namespace lf {

struct OrdinalModel {
  GaussianModel responses;  ///< With means of 0 and variances of 1.
  Items items;

  /// The regression of the answers themselves on the factors.
  [[nodiscard]] GaussianModel linearized() const;

  /// The covariance of each item's answer with its response.
  [[nodiscard]] Vector slopes() const;

  /// For each row the mode of h, given that each response lay in the interval of its answer.
  /// Bartlett's scores take the prior's pull back out of it, to first order.
  [[nodiscard]] Matrix scores(const Matrix& x, Scores kind) const;

  /// The inverse of the posterior's curvature at that mode, for the first row.
  [[nodiscard]] Matrix scoreCovariance(const Matrix& x) const;

  [[nodiscard]] Matrix sample(Index count, Seed seed) const;
};

}  // namespace lf

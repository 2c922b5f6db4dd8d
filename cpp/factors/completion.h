// When gaps are uneven, some correlations are far noisier than others, and some are unknown. Taken
// at face value, their errors look like factors. So each is drawn towards what the factors found
// so far imply, the more the fewer rows it has.
#pragma once

#include "gaussian/gap_pattern.h"

namespace lf {

class Completion {
 public:
  /// Begins with no factor.
  Completion(Matrix correlation, const PairCounts& pairs);

  [[nodiscard]] Index factors() const { return loadings_.cols(); }

  /// Fits one factor more, by least squares weighted with the correlations' precisions.
  void addFactor();

  /// No residual in it is noisier than that of a correlation from `pairs.reference()` rows.
  [[nodiscard]] Matrix withEvenNoise() const { return withResidualsTimes(precisions_.cwiseSqrt()); }

  /// Its unweighted least-squares fit is the weighted fit of the correlations.
  [[nodiscard]] Matrix forFitting() const { return withResidualsTimes(precisions_); }

 private:
  [[nodiscard]] Matrix residuals(const Matrix& loadings) const;
  [[nodiscard]] Matrix withResidualsTimes(const Matrix& weights) const;

  Matrix correlation_;
  Matrix precisions_;
  Matrix loadings_;
};

}  // namespace lf

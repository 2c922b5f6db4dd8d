// A fitted ICA: x = W h + b, with independent sources h of unit variance.
#pragma once

#include "linalg/affine.h"

namespace lf {

struct Ica {
  Vector mean;
  Matrix loadings;                     ///< W: d × k
  Matrix unmixing;                     ///< k × d
  std::optional<Vector> kurtosis{};    ///< Excess. Only a finished fit has this and the rest.
  std::optional<Vector> negentropy{};  ///< In nats.
  std::optional<Vector> explainedVarianceRatio{};  ///< Of the sum of the columns' variances.

  static Ica fromLoadings(Vector mean, Matrix loadings);

  [[nodiscard]] AffineMap encoder() const { return AffineMap::encoder(unmixing, mean); }

  /// x less what those components contribute to it. The rest of x is untouched.
  template <class T>
  [[nodiscard]] Rows<T> remove(Rows<T> x, const Indices& components) const;

  /// Pearson's correlation of each source with a signal; 0 for a source that does not vary.
  template <class T>
  [[nodiscard]] Vector correlate(const View<T>& x, const Vector& reference) const;
};

/// How far unmixing · mixing is from a scaled permutation, from 0 to 1 (Amari, Cichocki and Yang
/// 1996, divided by its greatest value).
double amariDistance(const Matrix& unmixing, const Matrix& mixing);

}  // namespace lf

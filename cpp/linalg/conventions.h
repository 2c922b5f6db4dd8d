// The order and the signs of components, which no model's objective settles.
#pragma once

#include "runtime/types.h"

namespace lf {

/// Indices of the values from largest to smallest; ties keep their order.
Indices descendingOrder(const Vector& values);

/// A reordering of components, with a sign for each.
struct Arrangement {
  Indices order;
  Vector signs;  ///< By the new position.

  /// Most important first, each signed so that its loading of largest magnitude is positive.
  static Arrangement of(const Matrix& loadings, const Vector& importance);

  /// The same, by the variance that each column of `loadings` explains.
  static Arrangement byVariance(const Matrix& loadings);

  [[nodiscard]] Matrix columns(const Matrix& matrix) const;
  [[nodiscard]] Matrix rows(const Matrix& matrix) const;
  [[nodiscard]] Vector values(const Vector& unsignedValues) const;
};

}  // namespace lf

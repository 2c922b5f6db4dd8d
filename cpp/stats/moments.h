// The count, mean and covariance of rows, in one pass.
#pragma once

#include <functional>

#include "runtime/parallel.h"
#include "stats/column_summary.h"

namespace lf {

struct Moments {
  double count = 0;
  Vector mean;
  Matrix covariance;  ///< Divisor n.
  double precision = kEpsilon<double>;
  bool isSmoothed = false;  ///< The covariance was not valid as given.
  Vector steps{};           ///< As `roundingSteps` gives them, if the rows were seen.

  [[nodiscard]] ColumnSummary columns() const {
    return {count, mean, covariance.diagonal(), precision};
  }

  /// With zeros in the row and column of a constant feature.
  [[nodiscard]] Matrix correlation() const;
};

/// Σ w, Σ w z and the lower triangle of Σ w z zᵀ, for rows z less some centre.
struct CentredSums {
  double weight = 0;
  Row<double> first;
  Matrix second;

  explicit CentredSums(Index d) : first(Row<double>::Zero(d)), second(Matrix::Zero(d, d)) {}
  CentredSums& operator+=(const CentredSums& other);
  [[nodiscard]] Moments momentsAbout(const Vector& centre) &&;
};

/// Refuses missing and infinite entries. The products are in the arithmetic of S. Row i has weight
/// decay^(n − 1 − i), and `count` is the total weight.
template <class T, class S = double>
Moments momentsOf(const View<T>& x, double decay = 1);

/// Of the rows behind both (Chan, Golub and LeVeque 1979).
Moments merge(const Moments& a, const Moments& b);

}  // namespace lf

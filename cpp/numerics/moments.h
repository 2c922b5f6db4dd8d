// The count, mean and covariance of rows, in one pass.
#pragma once

#include <functional>

#include "numerics/parallel.h"
#include "numerics/types.h"

namespace lf {

/// What each column holds, taken alone. Variances have divisor n.
struct ColumnSummary {
  double count = 0;
  Vector mean;
  Vector variance;
  double precision = kEpsilon<double>;  ///< The machine epsilon of the values as they were given.

  /// Whether the column's spread is no more than the rounding of its values.
  [[nodiscard]] bool isConstant(Index column) const;
  [[nodiscard]] Indices constantColumns() const;

  /// 1 / standard deviation, and 0 for a constant column.
  [[nodiscard]] Vector standardizer() const;

  /// The variance that rounding alone may give each column.
  [[nodiscard]] Vector roundingVariance() const;
};

struct Moments {
  double count = 0;
  Vector mean;
  Matrix covariance;  ///< Divisor n.
  double precision = kEpsilon<double>;

  [[nodiscard]] ColumnSummary columns() const {
    return {count, mean, covariance.diagonal(), precision};
  }

  /// With zeros in the row and column of a constant feature.
  [[nodiscard]] Matrix correlation() const;
};

/// Over the entries that are not missing; `count` is that of the rows.
template <class T>
ColumnSummary summarizeObserved(const View<T>& x);

/// Refuses missing and infinite entries, as `momentsOf` does.
template <class T>
ColumnSummary summarizeColumns(const View<T>& x);

/// The products are in the arithmetic of S. Row i has weight decay^(n − 1 − i), and `count` is the
/// total weight.
template <class T, class S = double>
Moments momentsOf(const View<T>& x, double decay = 1);

/// Of rows that `make` produces a block at a time, and which are never all in memory.
Moments momentsOfMadeRows(Index rows, Index cols, const std::function<Matrix(Range)>& make);

/// The mean of x xᵀ over such rows.
Matrix secondMomentOfMadeRows(Index rows, Index cols, const std::function<Matrix(Range)>& make);

/// Of the rows behind both (Chan, Golub and LeVeque 1979).
Moments merge(const Moments& a, const Moments& b);

/// Refuses a matrix that no data could have as its covariance.
void requireCovariance(const Moments& moments);

}  // namespace lf

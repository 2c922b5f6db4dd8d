// The mean and variance of each column, and which spreads the library can work with.
#pragma once

#include <functional>

#include "runtime/types.h"

namespace lf {

/// Beyond these, squares of a variance, or their products with a count, leave double's range.
inline constexpr double kLeastVariance = 1e-120;
inline constexpr double kMostVariance = 1e120;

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

/// The mean of evenly spaced rows. Sums taken about it are as accurate as those of two passes,
/// however far the data lies from zero. In a constant column it is that constant, to the last bit.
Vector sampledCentre(Index rows, const std::function<Row<double>(Index)>& rowAt);

template <class T>
Vector sampledCentre(const View<T>& x) {
  return sampledCentre(x.rows(), [&](Index i) { return x.row(i).template cast<double>(); });
}

/// Refuses nothing: the caller must pass the result to `requireUsableSpreads`.
template <class T>
ColumnSummary measureColumns(const View<T>& x);

/// Throws the error for a column whose spread is out of range.
[[noreturn]] void refuseSpread(Index column, bool isTiny);

/// Given the summary of x, refuses missing and infinite entries, and spreads out of range.
template <class T>
void requireUsableSpreads(const ColumnSummary& columns, const View<T>& x);

template <class T>
ColumnSummary summarizeColumns(const View<T>& x) {
  const ColumnSummary columns = measureColumns<T>(x);
  requireUsableSpreads<T>(columns, x);
  return columns;
}

/// Over the entries that are not missing; `count` is that of the rows.
template <class T>
ColumnSummary summarizeObserved(const View<T>& x);

}  // namespace lf

// Where rows lie against principal axes: along them, and off them.
#pragma once

#include "pca/principal_axes.h"

namespace lf {

struct RowDistances {
  Matrix scores;  ///< Axes × rows, each axis in its own deviations.
  Vector q;       ///< The squared distance from the axes' span, as a share of the total variance.

  /// From the rows' scores and squared lengths, with the total variance as the unit.
  RowDistances(Matrix plainScores, Vector squaredLengths, const PrincipalAxes& axes);

  /// Along the first `count` axes, in the arithmetic of S.
  template <class S, class T>
  static RowDistances of(const View<T>& x, const PrincipalAxes& axes, Index count);
};

}  // namespace lf

// The laws of T² and Q for a new row. The textbook's hold only if the fitted axes are the true
// ones. They are not: a fit's own rows lie closer to its axes than new rows do, and spread further
// along them.
#pragma once

#include "pca/row_distances.h"
#include "pca/sparse_data.h"
#include "stats/shifted_f.h"

namespace lf {

struct OutlierLaws {
  ShiftedF t2;
  ShiftedF q;
};

// Each is for the first `count` axes, which must be within the rank.

/// For Gaussian rows, from the eigenvalues alone. `axes` must have `powersBeyond`.
OutlierLaws outlierLaws(const PrincipalAxes& axes, Index count);

/// The same, where a sample of the fitted rows stands in if `powersBeyond` is absent.
template <class T>
OutlierLaws outlierLaws(const PrincipalAxes& axes, Index count, const View<T>& x);

/// Sparse rows are seldom Gaussian, so the laws are moved to where the fitted rows show them.
OutlierLaws outlierLaws(const PrincipalAxes& axes, Index count, const SparseData& data);

}  // namespace lf

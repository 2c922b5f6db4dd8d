// The principal axes of sparse rows, from products with the nonzeros alone.
#pragma once

#include "pca/principal_axes.h"
#include "pca/sparse_data.h"
#include "runtime/report.h"

namespace lf {

// `axes` comes in with the columns and their scale.

/// For a few axes, from the smaller of the covariance and the Gram matrix. It forms neither.
PrincipalAxes sparseAxesByLanczos(const SparseData& data, PrincipalAxes axes, Index count,
                                  const Observer<PrincipalAxes>& observer);

/// For many axes of wide data.
PrincipalAxes sparseAxesByGram(const SparseData& data, PrincipalAxes axes,
                               std::optional<Index> count);

/// For many axes of tall data.
Moments sparseMoments(const SparseData& data, const ColumnSummary& columns);

}  // namespace lf

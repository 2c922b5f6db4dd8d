// The principal axes of sparse rows, from products with the nonzeros alone.
#pragma once

#include "pca/principal_axes.h"
#include "pca/sparse_data.h"
#include "runtime/report.h"

namespace lf {

/// For a few axes. It works on the smaller of the covariance and the Gram matrix, and forms
/// neither.
PrincipalAxes sparseAxesByLanczos(const SparseData& data, const AxesRequest& request,
                                  const Observer<PrincipalAxes>& observer);

/// For many axes of wide data.
PrincipalAxes sparseAxesByGram(const SparseData& data, const AxesRequest& request);

/// For many axes of tall data.
Moments sparseMoments(const SparseData& data);

}  // namespace lf

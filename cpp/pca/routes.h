// The choice of route to the principal axes. It also defines `principalAxes` of dense rows.
#pragma once

#include "pca/sparse_axes.h"

namespace lf {

/// Whether dense rows of this shape go by their covariance, and so can be read in batches.
bool needsOnlyMoments(Index rows, Index cols, std::optional<Index> count);

/// With a `share`, it may stop at any count of axes that explains so much of the variance.
PrincipalAxes principalAxes(const SparseData& data, const AxesRequest& request,
                            std::optional<double> share, const Observer<PrincipalAxes>& observer);

}  // namespace lf

// A few principal axes of a large matrix, by Lanczos and in the data's own precision.
#pragma once

#include "pca/principal_axes.h"

namespace lf {

/// Whether the matrix is large enough, and the axes few enough, for `fewAxes` to try.
bool wantsFewAxes(Index rows, Index cols, std::optional<Index> count);

/// Gives nothing where that would be no quicker, or where it cannot vouch for the result.
template <class T>
std::optional<PrincipalAxes> fewAxes(const View<T>& x, const AxesRequest& request);

}  // namespace lf

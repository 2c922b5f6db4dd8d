// A few principal axes of a large matrix, by Lanczos and in the data's own precision. Each route
// gives nothing where it cannot vouch for the result.
#pragma once

#include "pca/principal_axes.h"

namespace lf {

/// From products with the data itself.
template <class T>
std::optional<Eigenpairs> axesByProducts(const View<T>& x, const PrincipalAxes& axes, Index count,
                                         Index maxProducts);

/// From a covariance of 16-bit integers, which takes a quarter of the time of an exact one.
std::optional<Eigenpairs> axesByRoughCovariance(const View<float>& x, const PrincipalAxes& axes,
                                                Index count);

}  // namespace lf

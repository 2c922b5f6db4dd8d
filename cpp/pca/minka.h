#pragma once

#include "pca/principal_axes.h"

namespace lf {

/// The number of components with the most evidence under PPCA, by Laplace's approximation
/// (Minka 2000, "Automatic choice of dimensionality for PCA"). `axes` must reach the rank.
Index minkaComponentCount(const PrincipalAxes& axes);

}  // namespace lf

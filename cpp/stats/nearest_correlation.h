// Pairwise, tetrachoric and rounded correlations need not be those of any data.
#pragma once

#include "runtime/report.h"
#include "stats/moments.h"

namespace lf {

/// Replaces a covariance that has a negative eigenvalue by the nearest valid one of the same
/// variances, and gives the warning for that. Refuses one that is far from any.
std::optional<Warning> smoothCovariance(Moments& moments);

}  // namespace lf

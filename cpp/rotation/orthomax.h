// Orthogonal rotations that maximize Σ l⁴ − (γ / d) Σⱼ (Σᵢ l²)²: quartimax for γ = 0, and varimax
// for γ = 1. The loadings' rows must be no longer than about 1.
#pragma once

#include "runtime/types.h"

namespace lf {

/// The matrix that the loadings are multiplied by.
struct Turn {
  Matrix matrix;
  bool converged = true;
};

/// The best of several starts.
Turn orthomax(const Matrix& loadings, double gamma, Seed seed);

/// The maximum that is nearest to the matrix `start`, which is all but orthogonal.
Turn orthomaxFrom(const Matrix& start, const Matrix& loadings, double gamma);

}  // namespace lf

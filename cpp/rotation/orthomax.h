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

}  // namespace lf

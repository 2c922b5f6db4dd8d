// What the ICA solvers share. Each improves an unmixing matrix W of the whitened samples.
#pragma once

#include "ica/objective.h"
#include "runtime/report.h"

namespace lf {

/// What a solver tells of each new W.
struct SolverStep {
  const Matrix& w;
  const Sweep& sweep;
  double objective;
  double error;  ///< What the tolerance is on: the largest entry of the relative gradient.
};

struct SolverRun {
  Objective objective;
  Stopping stopping;
  /// Tells whether to go on. A run that it ends counts as out of iterations.
  std::function<bool(const SolverStep&)> onStep;
};

struct Solution {
  Matrix w;
  Sweep sweep;  ///< At w; empty after deflation.
  Termination termination;
};

/// +1 for a source that is heavier-tailed than a Gaussian, else −1: the sign of
/// E[g′] E[y²] − E[y g]. `relative` is E[g(y) yᵀ].
inline Vector sourceSigns(const Sweep& sweep, const Matrix& relative, const Matrix& w) {
  const Vector excess = sweep.slope.cwiseProduct(w.rowwise().squaredNorm()) - relative.diagonal();
  return (excess.array() > 0).select(Vector::Ones(w.rows()), -1);
}

/// The gradient of Σ signᵢ E[G(yᵢ)] over rotations.
inline Matrix rotationGradient(const Matrix& relative, const Vector& signs) {
  const Matrix weighted = signs.asDiagonal() * relative;
  return weighted - weighted.transpose();
}

}  // namespace lf

// What the ICA solvers share. Each improves an unmixing matrix W of the whitened samples.
#pragma once

#include "ica/white_samples.h"
#include "runtime/report.h"

namespace lf {

struct SolverRun {
  Sweeper samples;
  Contrast contrast;
  Stopping stopping;  ///< The tolerance is on the largest entry of the relative gradient.
  /// Hears of each new W, with the objective and the gradient's largest entry.
  std::function<void(const Matrix&, double, double)> onStep;
};

struct Solution {
  Matrix w;
  Sweep sweep;  ///< At w; empty after deflation.
  bool converged;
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

/// Σ |E[G(yᵢ)] − E[G(ν)]|: the objective that the orthogonal solvers report.
inline double nonGaussianity(const Sweep& sweep, Contrast contrast) {
  return (sweep.value.array() - gaussianContrast(contrast)).abs().sum();
}

}  // namespace lf

// What a solver improves: Σ ± E[G(yᵢ)] over some samples, as a function of W.
#pragma once

#include <functional>

#include "ica/white_samples.h"

namespace lf {

/// Valid while its samples live.
struct Objective {
  std::function<Sweep(const Matrix& w, bool withCurvature)> sweep;
  double gaussianValue;  ///< E[G] for a standard normal variable.
  double precision;      ///< The machine epsilon of the sums.

  static Objective ofContrast(const WhiteSamples& samples, Contrast contrast);

  /// The entropies of the outputs W B z, for a basis B with orthonormal rows.
  static Objective ofEntropy(const WhiteSamples& samples, Matrix basis);

  /// With G constant for all other outputs, which then cost nothing and follow these.
  [[nodiscard]] Objective countingOnly(Indices outputs) const;

  /// Σ |E[G(yᵢ)] − E[G(ν)]|: what the orthogonal solvers report.
  [[nodiscard]] double nonGaussianity(const Sweep& at) const {
    return (at.value.array() - gaussianValue).abs().sum();
  }
};

}  // namespace lf

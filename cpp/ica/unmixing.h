// The search for the matrix W that unmixes whitened samples.
#pragma once

#include "ica/ica.h"
#include "ica/white_samples.h"

namespace lf {

struct Unmixing {
  Matrix w;  ///< With rows of unit length.
  Termination termination;
  Vector kurtosis;
  Vector negentropy;
  Indices gaussian;  ///< The sources that cannot be told from Gaussian noise.
};

/// Hears of each new W, with the objective and the share of the work that is done.
using UnmixingObserver = std::function<void(const Matrix& w, double objective, double fraction)>;

Unmixing findUnmixing(const WhiteSamples& samples, Matrix start, const IcaOptions& options,
                      const UnmixingObserver& observer);

}  // namespace lf

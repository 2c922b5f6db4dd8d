// FastICA (Hyvärinen 1999): the fixed-point iteration w ← E[z g(wᵀz)] − E[g′(wᵀz)] w.
#pragma once

#include "ica/solver.h"

namespace lf {

enum class Patience : std::uint8_t {
  kToTheEnd,
  kWhileQuick,  ///< Gives up once the iteration stops making strides.
};

/// All rows at once, made orthonormal again after each step.
Solution symmetricFastIca(const SolverRun& run, Matrix w, Patience patience);

/// One row after another, each orthogonal to those before. The iteration limit is per row.
Solution deflationFastIca(const SolverRun& run, Matrix w);

}  // namespace lf

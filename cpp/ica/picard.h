// Picard (Ablin, Cardoso and Gramfort 2018): L-BFGS on relative updates W ← exp(E) W,
// preconditioned by the part of the Hessian that couples each pair of sources.
#pragma once

#include "ica/solver.h"

namespace lf {

/// Over rotations, to FastICA's optimum.
Solution orthogonalPicard(const SolverRun& run, Matrix w);

/// FastICA takes the long first strides, and Picard ends what it cannot.
Solution fastIcaThenPicard(const SolverRun& run, Matrix w);

/// Extended Infomax: maximum likelihood with −log p(y) = y²/2 ± log cosh y. The objective is the
/// mean log-likelihood, up to a constant.
Solution infomaxPicard(const SolverRun& run, Matrix w);

}  // namespace lf

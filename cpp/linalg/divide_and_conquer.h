// All the eigenpairs of a symmetric tridiagonal matrix, mostly by matrix products.
#pragma once

#include "linalg/decompositions.h"
#include "linalg/tridiagonal.h"

namespace lf {

/// For entries of about 1 at most. `solveSmall` is given the pieces that are not worth dividing.
Eigenpairs divideAndConquer(const Tridiagonal& matrix, Eigenpairs (*solveSmall)(Tridiagonal));

}  // namespace lf

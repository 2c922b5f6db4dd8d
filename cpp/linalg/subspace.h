// Leading eigenpairs at a fixed, small cost, for a solver to start from.
#pragma once

#include "linalg/lanczos.h"

namespace lf {

/// By subspace iteration with a few spare vectors (Halko, Martinsson and Tropp 2011), in `products`
/// calls of `apply`. `count` is at most `size`.
Eigenpairs roughEigenpairs(const SymmetricOperator& apply, Index size, Index count, int products);

}  // namespace lf

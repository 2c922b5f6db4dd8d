// A few leading eigenpairs of a large symmetric matrix.
#pragma once

#include <functional>

#include "linalg/decompositions.h"

namespace lf {

/// Multiplies each row of its argument by the symmetric matrix.
using SymmetricOperator = std::function<Matrix(const Matrix&)>;

inline constexpr Index kLanczosBlock = 4;

/// About how many products `lanczos` needs on a spectrum that decays.
Index expectedLanczosProducts(Index count);

/// The residual, relative to the eigenvalue, that suits data of this machine precision.
double lanczosTolerance(double precision);

/// The `count` leading eigenpairs, each with ‖A v − λ v‖ ≤ tolerance · λ. Gives nothing when it
/// cannot vouch for them within `maxProducts`.
std::optional<Eigenpairs> lanczos(const SymmetricOperator& apply, Index size, Index count,
                                  double tolerance, Index maxProducts);

/// The `count` leading eigenpairs, to the matrix's precision, by Lanczos where that is quicker than
/// finding them all. It adds to `work` about the time that it took, as a count of multiplications.
template <class T>
Eigenpairs leadingEigen(const Rows<T>& symmetric, Index count, double* work = nullptr);

}  // namespace lf

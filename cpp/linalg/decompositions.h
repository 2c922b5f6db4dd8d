// The small dense algebra, in double. Eigen's decompositions are compiled here alone.
#pragma once

#include "runtime/random.h"
#include "runtime/types.h"

namespace lf {

struct Eigenpairs {
  Vector values;   ///< Largest first.
  Matrix vectors;  ///< One per row.

  [[nodiscard]] Eigenpairs leading(Index count) const {
    return {values.head(count), vectors.topRows(count)};
  }
};

/// All the eigenpairs, or the first `count`. Only the lower triangle is used.
Eigenpairs symmetricEigen(const Matrix& symmetric, std::optional<Index> count = std::nullopt);
Vector symmetricEigenvalues(const Matrix& symmetric);

/// Makes small eigenvalues accurate relative to themselves, not only to the largest.
void refineEigenpairs(const Matrix& symmetric, Eigenpairs& pairs);

struct Inverse {
  Matrix matrix;
  double logDeterminant;  ///< Of the matrix that was inverted, in absolute value.
};

/// Nothing if the matrix is not positive definite.
std::optional<Inverse> invertPositiveDefinite(const Matrix& symmetric);

/// The lower triangular L with L Lᵀ = A, or nothing if A is not positive definite.
std::optional<Matrix> choleskyFactor(const Matrix& symmetric);

/// Of a square matrix. A singular one gives a log-determinant of −∞.
Inverse invert(const Matrix& square);

/// (AᵀA)⁻¹Aᵀ, or nothing if A's columns are linearly dependent.
std::optional<Matrix> leftInverse(const Matrix& a);

/// (A Aᵀ)^(−½) A: the nearest matrix with orthonormal rows.
Matrix nearestOrthonormal(const Matrix& a);

/// Gram–Schmidt on the rows from `first` on; those before are orthonormal already. A row that
/// depends on earlier ones is replaced by a random one.
void orthonormalizeRows(Span<double> rows, Index first, Random& random);

/// Uniformly distributed.
Matrix randomOrthonormalRows(Index rows, Index cols, Random& random);

}  // namespace lf

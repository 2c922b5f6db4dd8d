// Eigenvectors of a symmetric tridiagonal matrix, one at a time, which Eigen does not offer.
#pragma once

#include "runtime/types.h"

namespace lf {

struct Tridiagonal {
  Vector diagonal;  ///< n
  Vector beside;    ///< n − 1

  /// No eigenvalue is larger in size.
  [[nodiscard]] double normBound() const {
    return diagonal.lpNorm<Eigen::Infinity>() + 2 * beside.lpNorm<Eigen::Infinity>();
  }
};

/// Largest first.
Vector eigenvaluesOf(Tridiagonal matrix);

/// One orthonormal row for each of these eigenvalues, which fall. Gives nothing unless every
/// residual is of the size of rounding.
std::optional<Matrix> eigenvectorsFor(const Tridiagonal& matrix, const Vector& values);

/// The instructions that Eigen uses where it is vectorized, as it is here.
const char* eigenInstructionSets();

}  // namespace lf

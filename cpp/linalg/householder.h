// A symmetric matrix in tridiagonal form, by Householder's reflections. Eigen's own passes over the
// matrix twice for each reflection, and brings its general product into every download.
#pragma once

#include "linalg/tridiagonal.h"

namespace lf {

/// A = scale · Q T Qᵀ
class TridiagonalForm {
 public:
  /// Only the lower triangle is used.
  explicit TridiagonalForm(const Matrix& symmetric);

  /// Turns eigenvectors of T, one per row, into those of A.
  void reflect(Matrix& vectors) const;

  double scale = 1e-300;
  Tridiagonal matrix;  ///< T

 private:
  // Q = Hₙ₋₁ … H₁, with Hᵢ = I − u uᵀ, and u in the first i entries of row i + 1.
  Matrix reflectors_;
};

}  // namespace lf

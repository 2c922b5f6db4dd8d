// Inverting a small positive definite matrix for each of many rows or groups.
#pragma once

#include <cmath>

#include "numerics/simd.h"
#include "numerics/types.h"

namespace lf {

/// Gauss–Jordan elimination in place, on whole rows so that it vectorizes and allocates nothing.
/// Returns the log-determinant, which is not finite if the matrix is not positive definite.
template <class T>
double invertInPlace(T* matrix, Index size, Index stride) {
  double logDeterminant = 0;
  double pivots = 1;  // Multiplied up, to take fewer logarithms.
  for (Index p = 0; p < size; ++p) {
    T* pivotRow = matrix + p * stride;
    const T pivot = pivotRow[p];
    if (!(pivot > 0)) return -kInfinity;
    pivots *= pivot;
    if (pivots > 1e100 || pivots < 1e-100) logDeterminant += std::log(std::exchange(pivots, 1));

    const T reciprocal = 1 / pivot;
    pivotRow[p] = 1;
    Eigen::Map<Row<T>>(pivotRow, stride) *= reciprocal;
    for (Index i = 0; i < size; ++i) {
      T* row = matrix + i * stride;
      if (i != p) simd::addScaled(row, -std::exchange(row[p], T(0)), pivotRow, stride);
    }
  }
  return logDeterminant + std::log(pivots);
}

}  // namespace lf

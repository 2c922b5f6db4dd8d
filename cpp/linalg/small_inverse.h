// Inverting a small positive definite matrix for each of many rows or groups.
#pragma once

#include <array>
#include <cmath>

#include "linalg/simd.h"
#include "runtime/types.h"

namespace lf {

/// Gauss–Jordan elimination in place, a vector of columns at a time, with no allocation.
/// Returns the log-determinant, which is not finite if the matrix is not positive definite.
template <class T>
double invertInPlace(T* matrix, Index size, Index stride) {
  constexpr Index kLanes = simd::kLanes<T>;
  static constexpr auto kUnits = [] {
    std::array<T, 2 * kLanes> units{};
    units[kLanes - 1] = 1;
    return units;
  }();
  double logDeterminant = 0;
  double pivots = 1;  // Multiplied up, to take fewer logarithms.
  for (Index p = 0; p < size; ++p) {
    T* pivotRow = matrix + p * stride;
    const T pivot = pivotRow[p];
    if (!(pivot > 0)) return -kInfinity;
    pivots *= pivot;
    if (pivots > 1e100 || pivots < 1e-100) logDeterminant += std::log(std::exchange(pivots, 1));

    // Column p becomes that of the inverse. Its vector goes last, as the others need the old
    // values, and is masked, since a vector load stalls behind a scalar store.
    const T reciprocal = 1 / pivot;
    const auto eliminate = [&]<class Lanes>(Index j, Lanes unit) {
      const auto read = [&](const T* row) {
        Lanes values;
        std::memcpy(&values, row + j, sizeof values);
        return values * (1 - unit);
      };
      const Lanes scaled = (read(pivotRow) + unit) * reciprocal;
      for (T* row = matrix; row != matrix + size * stride; row += stride) {
        const Lanes updated = read(row) - row[p] * scaled;
        std::memcpy(row + j, &updated, sizeof updated);
      }
      std::memcpy(pivotRow + j, &scaled, sizeof scaled);
    };
    const Index own = p - p % kLanes;
    const Index whole = stride - stride % kLanes;
    for (Index j = 0; j < whole; j += kLanes) {
      if (j != own) eliminate(j, simd::Pack<T>{});
    }
    for (Index j = whole; j < stride; ++j) {
      if (j != p) eliminate(j, T(0));
    }
    if (p < whole) {
      eliminate(own, simd::load(&kUnits[kLanes - 1 - (p - own)]));
    } else {
      eliminate(p, T(1));
    }
  }
  return logDeterminant + std::log(pivots);
}

}  // namespace lf

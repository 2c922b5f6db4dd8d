// Nonnegative matrix factorization: x ≈ W h, with no negative entry in W or h. A row's objective is
// its loss plus λ Σ h, where the loss sums over the entries that are not missing:
//   squared:  ½ (x − μ)²        Poisson:  x log(x / μ) − x + μ        with μ = W h
#pragma once

#include "linalg/sparse_rows.h"

namespace lf {

enum class NmfLoss : std::uint8_t { kSquared, kPoisson };

struct NmfCodes {
  Matrix scores;
  double objective = 0;   ///< Summed over the rows.
  Index inexactRows = 0;  ///< Those whose code is only the best that was found.
};

struct Nmf {
  /// W, d × k. After a fit each column has length 1, or for the Poisson loss sums to 1.
  Matrix loadings;
  Vector mean;  ///< Zeros.
  NmfLoss loss = NmfLoss::kSquared;
  double lambda = 0;

  /// The h of least objective for each row. NaN marks a missing entry of dense rows.
  [[nodiscard]] NmfCodes encode(const Matrix& x) const;
  [[nodiscard]] NmfCodes encode(const SparseRows<double>& x) const;

  /// Fills the gaps of x from W h.
  void fillGaps(Matrix& x, const Matrix& scores) const;
};

}  // namespace lf

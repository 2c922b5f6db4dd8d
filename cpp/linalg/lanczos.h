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

/// The search for the `count` leading eigenpairs, each with ‖A v − λ v‖ ≤ tolerance · λ, in memory
/// that does not grow with its length. `size` must be at least 32, and at least 4 · `count`.
class Lanczos {
 public:
  Lanczos(const SymmetricOperator& apply, Index size, Index count, double tolerance);

  /// Takes one product, and tells whether the search is over: converged, or not finite.
  bool step();

  /// The best so far, of which there are fewer than `count` in the first steps.
  [[nodiscard]] Eigenpairs pairs() const;
  [[nodiscard]] bool converged() const { return converged_; }
  [[nodiscard]] Index products() const { return products_; }

  /// The search cannot end before this many products.
  [[nodiscard]] Index nextCheck() const { return nextCheck_; }

  /// An estimate of the share of the products that are done.
  [[nodiscard]] double fraction() const;

 private:
  [[nodiscard]] Eigenpairs ritzPairs(Index count) const;
  Index countUnconverged(const Matrix& coupling);
  void restart(Index kept, const Matrix& nextBlock);

  const SymmetricOperator& apply_;
  Index count_;
  Index wanted_;  // One more than `count_`, while looking for further copies of an eigenvalue.
  double tolerance_;
  Random random_{kDefaultSeed};
  Matrix basis_;      // Its first `used_` rows are V, and the next block follows.
  Matrix projected_;  // The lower triangle of T.
  Eigenpairs ritz_;   // Of T, if the latest step solved it.
  Index used_ = 0;
  Index coupled_ = 0;  // The first row of V that the next block's image has a part along.
  Index products_ = 0;
  Index nextCheck_;
  double expectedProducts_;
  double lockedSum_ = -kInfinity;
  bool converged_ = false;
};

/// Gives nothing when the search has not converged within `maxProducts`.
std::optional<Eigenpairs> lanczos(const SymmetricOperator& apply, Index size, Index count,
                                  double tolerance, Index maxProducts);

/// The `count` leading eigenpairs, to the matrix's precision, by Lanczos where that is quicker than
/// finding them all. It adds to `work` about the time that it took, as a count of multiplications.
template <class T>
Eigenpairs leadingEigen(const Rows<T>& symmetric, Index count, double* work = nullptr);

}  // namespace lf

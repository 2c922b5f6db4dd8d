// The atoms in use for one row, and the least-squares algebra on them that the lasso and OMP share.
#pragma once

#include "runtime/types.h"

namespace lf {

/// Rows of the Gram matrix are padded with zeros to a multiple of this.
inline constexpr Index kGramPadding = 32;

/// With G the Gram matrix and A the active atoms, it keeps the lower triangular R with
/// RᵀR = (G_AA)⁻¹. Unlike a Cholesky factor, R is applied without a chain of dependent steps.
template <class T>
class ActiveSet {
 public:
  struct Member {
    Index atom;
    const T* gramRow;
    T sign;
  };

  struct Candidate {
    Index atom;
    T correlation;
  };

  ActiveSet(Index paddedAtoms, Index capacity);

  /// Starts on a row x, given Wᵀx.
  void reset(const T* projections);

  /// The atom whose correlation with the residual, times its weight if `weights` is given, is
  /// largest: in magnitude, or in value if `positiveOnly`.
  Candidate strongest(bool positiveOnly, const T* weights = nullptr);

  /// Adds an atom with coefficient 0. Returns the share of its squared norm that lies outside the
  /// span of the others; the factor treats a share below `kDependent` as that.
  T add(const Member& member);
  void removeAt(Index position);

  /// The change of the coefficients that lowers only the newest atom's correlation, by `excess`.
  const T* stepForNewest(T excess);

  /// The change of the coefficients that makes each member's correlation λ times its sign.
  const T* stepToOptimum(T lambda);

  [[nodiscard]] Index size() const { return std::ssize(members_); }
  [[nodiscard]] bool isFull() const { return size() == coefficients_.size(); }
  [[nodiscard]] bool contains(Index atom) const;
  [[nodiscard]] const Member& member(Index position) const { return members_[position]; }
  [[nodiscard]] T* coefficients() { return coefficients_.data(); }

  /// hᵀWᵀx
  [[nodiscard]] double explainedEnergy() const;

  /// With the residual, as of the last call to `strongest`.
  [[nodiscard]] T correlation(Index atom) const { return correlations_[atom]; }

  static constexpr T kDependent = 64 * static_cast<T>(kEpsilon<T>);

 private:
  template <bool Weighted>
  Candidate findStrongest(bool positiveOnly, const T* weights);
  T factorRow(Index position);
  void applyInverse(Index count);

  const T* projections_ = nullptr;
  std::vector<Member> members_;
  Row<T> coefficients_;
  Row<T> step_;
  Row<T> input_;
  Row<T> weights_;  // R input
  Rows<T> factor_;
  Row<T> correlations_;
};

}  // namespace lf

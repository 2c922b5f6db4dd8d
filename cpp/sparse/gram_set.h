// The quick way to a code: least squares on the Gram matrix G = WᵀW, which never forms the residual
// (Rubinstein, Zibulevsky and Elad 2008). It loses twice the digits that the atoms' condition
// demands, so it gives up on a row whose atoms are nearly dependent.
#pragma once

#include "sparse/active_set.h"
#include "sparse/codes.h"

namespace lf {

/// What all rows share. Rows of atoms are padded with zeros.
template <class T>
struct GramTables {
  /// One atom per row. The Gram matrix is formed only if `expectedRows` make it pay.
  GramTables(const Rows<T>& atoms, const CodingRule& rule, Index expectedRows);

  Index atomCount;
  Rows<T> columns;  ///< W: d × atoms.
  Rows<T> gram;     ///< WᵀW, or empty.
  Row<T> weights;   ///< 1 / ‖atom‖, or empty if all are 1.
  T unevenness;     ///< The longest atom's length over the shortest's.
};

/// With A the active atoms, it keeps the lower triangular R with RᵀR = (G_AA)⁻¹. Unlike a Cholesky
/// factor, R is applied without a chain of dependent steps.
template <class T>
class GramSet : ActiveSet<T, GramSet<T>> {
 public:
  GramSet(const GramTables<T>& tables, const CodingRule& rule);

  /// Appends the row's code, unless it gives up. `x` has zeros in its gaps, `observed` is 1 or 0
  /// for each entry or null if there is no gap, and `projections` is Wᵀx.
  bool solve(const T* x, const T* observed, const T* projections, Codes<T>& codes);

 private:
  using Base = ActiveSet<T, GramSet>;
  friend Base;
  using Base::coefficients, Base::members, Base::rule, Base::size;

  std::optional<Violator<T>> findViolator();
  void factorNewest();
  void unfactor(Index position);
  const T* stepToOptimum();
  const T* stepForNewest(T excess);
  [[nodiscard]] bool membersAreOptimal() const;
  [[nodiscard]] double squaredResidual() const;
  [[nodiscard]] bool accept() const;

  template <bool Weighted>
  Index scan();
  template <bool Weighted>
  [[nodiscard]] Index strongestIn(Index chunk) const;
  [[nodiscard]] T correlationNow(Index atom) const;
  [[nodiscard]] Violator<T> violator(Index atom, T correlation) const;
  T applyInverse(Index count);
  const T* gramRow(Index atom);
  const T* observedWeights();
  void write(Codes<T>& codes);

  const GramTables<T>* tables_;
  T lambda_;

  // Of the row.
  const T* x_ = nullptr;
  const T* observed_ = nullptr;
  const T* projections_ = nullptr;
  const T* weights_ = nullptr;
  double energy_ = 0;  // ‖x‖², if the rule limits the residual.
  T slack_ = 0;        // The rounding of a correlation.
  std::vector<Row<T>> ownGramRows_;
  Rows<T> squaredColumns_;
  Row<T> ownWeights_;

  // Of the members.
  std::vector<const T*> gramRows_;
  Row<T> squaredLengths_;
  Row<T> input_;
  Row<T> step_;
  Rows<T> factor_;

  // Of the last scan.
  Row<T> correlations_;
  Row<T> chunkStrengths_;
  Index nextChunk_ = 0;
  T runnerUpBar_ = 0;
};

}  // namespace lf

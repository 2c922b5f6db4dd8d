// A dictionary, and what it does with rows. Any entry of a row may be missing.
#pragma once

#include "sparse/coder.h"

namespace lf {

/// What a caller may say of coding. A count or a residual alone implies OMP.
struct CodingOptions {
  std::optional<CodingMethod> method;
  std::optional<double> lambda;
  std::optional<Index> maxNonzeros;
  std::optional<double> maxResidual;
};

/// Mairal's 1.2 / √d of the rows' typical norm, capped so that short rows keep nonzero codes.
inline double defaultLambda(double typicalNorm, Index features) {
  return typicalNorm * std::min(0.15, 1.2 / std::sqrt(features));
}

/// What was made from codes, with a warning if some were not exact.
template <class Value>
struct Reported {
  Value value;
  Report report;
};

struct SparseModel {
  Vector mean;
  Matrix loadings;  ///< d × atoms
  double lambda = 0;
  bool nonnegative = false;
  double priorScale =
      1;  ///< Of the Laplace prior on each coefficient (exponential, if nonnegative).
  double noiseVariance = 0;
  std::optional<Index> maxNonzeros;  ///< If it was learnt with OMP, which then codes by default.

  [[nodiscard]] CodingRule ruleFor(const CodingOptions& options) const;

  template <class T>
  [[nodiscard]] Reported<Codes<T>> encode(const View<T>& x, const CodingRule& rule) const;

  /// W h + b
  template <class T>
  [[nodiscard]] Rows<T> decode(const Codes<T>& codes) const;

  /// The mean over rows of ½ ‖x − W h − b‖² + λ ‖h‖₁ at the lasso's codes, or with
  /// `maxNonzeros` of the first term at OMP's.
  template <class T>
  [[nodiscard]] Reported<double> objective(const View<T>& x) const;

  /// x with its gaps filled from W h + b.
  template <class T>
  [[nodiscard]] Reported<Rows<T>> impute(Rows<T> x, const CodingRule& rule) const;

  [[nodiscard]] Matrix sample(Index count, Seed seed) const;
};

/// x − W h, with zeros in the gaps of x.
template <class T>
Rows<T> residualsOf(const View<T>& x, const Codes<T>& codes, const Rows<T>& atoms);

/// The sum over rows of ½ ‖r‖² + λ ‖h‖₁.
template <class T>
double totalObjective(const Rows<T>& residuals, const Codes<T>& codes, double lambda);

}  // namespace lf

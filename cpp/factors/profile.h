// For given uniquenesses Ψ the best loadings follow from an eigendecomposition, so a quasi-Newton
// method need only search over Ψ (Jöreskog 1967).
#pragma once

#include "gaussian/gaussian_model.h"
#include "linalg/decompositions.h"
#include "linalg/lbfgs.h"

namespace lf {

/// The least uniqueness allowed, as in R's factanal. A variable that reaches it is a Heywood case.
inline constexpr double kLeastUniqueness = 0.005;

enum class Criterion : std::uint8_t {
  kLikelihood,  ///< log det C + tr(C⁻¹ R), with C = W Wᵀ + Ψ.
  kMinres,      ///< Half the sum of squares of R − C.
};

/// A criterion for k factors of a correlation matrix R, as a function of Ψ alone.
class Profile {
 public:
  /// `correlation` must outlive it, and need not be positive definite.
  Profile(const Matrix& correlation, Index k, Criterion criterion);

  [[nodiscard]] const Matrix& correlation() const { return *correlation_; }
  [[nodiscard]] Index factors() const { return k_; }

  /// Nothing if R is not positive definite.
  [[nodiscard]] std::optional<double> logDeterminant() const { return logDeterminant_; }

  /// The variance of each variable that the others leave unexplained.
  [[nodiscard]] const Vector& unexplained() const { return unexplained_; }

  /// Jöreskog's: a little under `unexplained`.
  [[nodiscard]] Vector usualStart() const;

  using OnStep = decltype(BoxProblem::onStep);

  /// To a local minimum. `start` and all the points given back are uniquenesses.
  [[nodiscard]] Minimum descend(const Vector& start, const Stopping& stopping,
                                const OnStep& onStep = {}) const;

  [[nodiscard]] GaussianModel modelAt(const Vector& uniquenesses) const;

  /// The k leading eigenpairs of Ψ^(−½) R Ψ^(−½).
  [[nodiscard]] const Eigenpairs& whitenedPairs(const Vector& uniquenesses) const;

  /// The likelihood's criterion, whichever is being minimized.
  [[nodiscard]] double deviance(const Vector& uniquenesses) const;

  /// What its eigenproblems have cost so far, in multiplications.
  [[nodiscard]] double work() const { return work_; }

 private:
  /// The last eigenproblem solved, which is often asked for again.
  struct Solved {
    Vector uniquenesses;
    Eigenpairs pairs;
  };

  /// The k leading eigenpairs of R − Ψ.
  [[nodiscard]] const Eigenpairs& reducedPairs(const Vector& uniquenesses) const;

  /// The diagonal of C − R.
  [[nodiscard]] Vector excessVariance(const Vector& uniquenesses) const;

  [[nodiscard]] double squaredResiduals(const Vector& uniquenesses) const;

  const Matrix* correlation_;
  Index k_;
  Criterion criterion_;
  Vector unexplained_;
  std::optional<double> logDeterminant_;
  mutable Solved whitened_;
  mutable Solved reduced_;
  mutable double work_ = 0;
};

}  // namespace lf

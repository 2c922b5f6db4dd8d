// The posterior over h, given the observed entries o of a row:
//   M = Φ⁻¹ + Wₒᵀ Ψₒ⁻¹ Wₒ,   E[h] = M⁻¹ Wₒᵀ Ψₒ⁻¹ (xₒ − bₒ),   Cov[h] = M⁻¹.
// Complete rows share one M, and each row with gaps has its own.
#pragma once

#include <functional>

#include "gaussian/gaussian_model.h"
#include "linalg/decompositions.h"

namespace lf {

enum class Scores : std::uint8_t {
  kRegression,  ///< The posterior mean.
  kBartlett,    ///< The same without the prior: unbiased weighted least squares.
};

class Posterior {
 public:
  explicit Posterior(const GaussianModel& model, Scores scores = Scores::kRegression);

  struct Block {
    Matrix centred;          ///< x − b, and 0 in the gaps.
    Matrix means;            ///< E[h]
    Matrix residuals;        ///< x − b − W E[h], and 0 in the gaps.
    Vector observed;         ///< The number of entries in each row.
    Vector squaredDistance;  ///< Mahalanobis, over the observed entries.
    Vector logLikelihood;
  };

  /// Hears of each row with gaps: its missing columns, and its posterior mean and covariance.
  using GapVisitor = std::function<void(const Indices&, const double*, const Matrix&)>;

  /// For rows that begin at `firstRow` of the caller's data, in which no entry is infinite.
  [[nodiscard]] Block infer(Matrix x, Index firstRow, const GapVisitor& visit = {}) const;

  /// Cov[h] for a complete row.
  [[nodiscard]] const Matrix& covariance() const { return complete_.matrix; }

  /// d × k: E[h] = (x − b)ᵀ filters for a complete row.
  [[nodiscard]] Matrix filters() const;

  /// log det (2π C), where C is the covariance of a complete row.
  [[nodiscard]] double logNormalizer() const;

 private:
  /// Overwrites `covariance` with M⁻¹ for a row with gaps, and returns log det M.
  double invertPrecision(Matrix& covariance, const Indices& missing) const;

  Vector mean_;
  Vector precisions_;      // The diagonal of Ψ⁻¹.
  Vector logNoise_;        // log 2πψ
  Matrix whitened_;        // Ψ^(−½) W
  Matrix weighted_;        // Ψ⁻¹ W
  Matrix negatedDecoder_;  // −Wᵀ
  Inverse prior_;          // Φ⁻¹
  Matrix information_;     // Wᵀ Ψ⁻¹ W
  Inverse complete_;       // M⁻¹
};

}  // namespace lf

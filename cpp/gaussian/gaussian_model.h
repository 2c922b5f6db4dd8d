// What PPCA and factor analysis both are: x ~ N(b, W Φ Wᵀ + Ψ), with Ψ diagonal.
#pragma once

#include "runtime/types.h"

namespace lf {

struct GaussianModel {
  Vector mean;               ///< b: d
  Matrix loadings;           ///< W: d × k
  Vector noise;              ///< The diagonal of Ψ: d
  Matrix factorCorrelation;  ///< Φ: k × k

  static GaussianModel uncorrelated(Vector mean, Matrix loadings, Vector noise) {
    const Index k = loadings.cols();
    return {std::move(mean), std::move(loadings), std::move(noise), Matrix::Identity(k, k)};
  }

  [[nodiscard]] Index features() const { return loadings.rows(); }
  [[nodiscard]] Index components() const { return loadings.cols(); }

  [[nodiscard]] Matrix covariance() const;

  /// The diagonal of W Φ Wᵀ.
  [[nodiscard]] Vector commonVariance() const;

  /// The model of diag(scale) x + origin.
  [[nodiscard]] GaussianModel inUnits(const Vector& scale, const Vector& origin) const;

  /// The same distribution, turned so that Wᵀ Ψ⁻¹ W is diagonal and falling. Needs Φ = I.
  [[nodiscard]] GaussianModel onPrincipalAxes() const;

  [[nodiscard]] Matrix sample(Index count, Seed seed) const;
};

/// The lower triangular root of Φ, or an error if Φ is not positive definite.
Matrix factorRoot(const GaussianModel& model);

}  // namespace lf

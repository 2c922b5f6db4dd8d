// Turning loadings towards simple structure, which leaves W Φ Wᵀ as it was.
#pragma once

#include "runtime/report.h"

namespace lf {

enum class Rotation : std::uint8_t { kNone, kVarimax, kQuartimax, kPromax, kOblimin, kGeomin };

struct RotationOptions {
  Rotation rotation = Rotation::kVarimax;
  std::optional<bool> normalize;  ///< Kaiser's. As in R, on for varimax and promax if not given.
  Seed seed = kDefaultSeed;
};

struct Rotated {
  Matrix loadings;           ///< The pattern: the given loadings times `matrix`.
  Matrix matrix;             ///< k × k
  Matrix factorCorrelation;  ///< (matrixᵀ matrix)⁻¹
  Report report{};

  /// The variance that each factor explains: the diagonal of Φ WᵀW.
  [[nodiscard]] Vector explainedVariance() const;
};

/// The factors come in the order of the variance that they explain, with the usual signs.
/// With a `start`, in the form of `Rotated::matrix`, it takes the optimum nearest to that.
Rotated rotate(const Matrix& loadings, const RotationOptions& options,
               const Matrix* start = nullptr);

}  // namespace lf

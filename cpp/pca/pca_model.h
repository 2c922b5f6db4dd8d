// A fitted PCA, and what it does with rows.
#pragma once

#include "linalg/affine.h"
#include "pca/outlier_laws.h"

namespace lf {

/// What encoding and decoding need. With z = (x − mean) / scale, z ≈ loadings · h, and for whitened
/// axes h is first multiplied by their deviations.
struct PcaCoder {
  Vector mean;
  Matrix loadings;           ///< d × k. Orthonormal columns, unless they are rotated.
  Vector scale;              ///< d
  Vector explainedVariance;  ///< k, divisor n − 1.
  bool whiten = false;
  std::optional<Matrix> scoreWeights;  ///< If rotated: d × k, with h = scoreWeightsᵀ z.

  [[nodiscard]] AffineMap encoder() const;
  [[nodiscard]] AffineMap decoder() const;

  /// Components × rows.
  [[nodiscard]] Matrix scoresOf(const SparseData& x) const;

  /// The sum over rows of ‖x − decode(encode(x))‖², in the data's units.
  [[nodiscard]] double squaredError(const Matrix& x) const;
  [[nodiscard]] double squaredError(const SparseData& x) const;
};

struct Pca : PcaCoder {
  Vector explainedVarianceRatio;
  std::optional<Matrix> factorCorrelation;  ///< If rotated: the scores' covariance.
  std::optional<Vector> deviations;         ///< Of the columns, about `mean`.
  std::optional<OutlierLaws> outlierLaws;

  /// Checks values from elsewhere, which may be rounded for print, and derives absent ratios.
  void completeGivenParameters();
};

}  // namespace lf

// Principal component analysis.
#pragma once

#include "linalg/affine.h"
#include "runtime/report.h"
#include "stats/moments.h"

namespace lf {

struct PcaOptions {
  std::optional<Index> nComponents;
  bool chooseByEvidence = false;
  std::optional<double> varianceToKeep;
  bool whiten = false;
  bool scale = false;
  double slownessPenalty = 0;
};

struct Pca {
  Vector mean;
  Matrix loadings;           ///< d × k, orthonormal columns.
  Vector scale;              ///< d
  Vector explainedVariance;  ///< k, divisor n − 1.
  Vector explainedVarianceRatio;
  bool whiten = false;

  /// Checks values from elsewhere, which may be rounded for print, and derives absent ratios.
  void completeGivenParameters();

  [[nodiscard]] AffineMap encoder() const;
  [[nodiscard]] AffineMap decoder() const;

  /// The mean over rows of ‖x − decode(encode(x))‖², in the data's units.
  template <class T>
  [[nodiscard]] double reconstructionError(const View<T>& x) const;
};

template <class T>
Fitted<Pca> fitPca(const View<T>& x, const PcaOptions& options);
Fitted<Pca> fitPca(const Moments& moments, const PcaOptions& options);

}  // namespace lf

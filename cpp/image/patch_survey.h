// The cosine spectra of patches from all over a picture, from which its noise is estimated.
#pragma once

#include "image/noise_model.h"

namespace lf {

/// One level of the pyramid. Each patch is a row.
struct PatchSurvey {
  std::vector<Rows<float>> powers;  ///< By plane: the squared coefficients, with none at zero.
  Eigen::ArrayXf brightness;
  Eigen::ArrayXf surroundings;  ///< The mean energy of the patches about it.
  Indices beside;  ///< The row of the patch to its right, or else below it, or else −1.

  /// Patches in which most pixels repeat their neighbours are left out: they are drawn, or blown
  /// out, and say nothing of the noise elsewhere. If hardly any are left, there are none.
  static std::array<PatchSurvey, NoiseModel::kLevels> of(const Picture& picture, Index planeCount);

  [[nodiscard]] Index count() const { return brightness.size(); }

  /// Each patch's Σ weights ∘ powers in a plane, or in all of them.
  [[nodiscard]] Eigen::ArrayXf energies(const dct::Spectrum& weights, Index plane) const;
  [[nodiscard]] Eigen::ArrayXf energies(const dct::Spectrum& weights) const;
};

/// The value that this share of the others lie below.
float quantile(Eigen::ArrayXf values, double share);

}  // namespace lf

// The cosine spectra of patches from all over a picture, from which its noise is estimated.
#pragma once

#include "image/dct.h"
#include "image/picture.h"

namespace lf {

/// One level of the pyramid. Each patch is a row.
struct PatchSurvey {
  static constexpr Index kLevels = 3;

  std::vector<Rows<float>> powers;  ///< By plane: the squared coefficients, with none at zero.
  Eigen::ArrayXf brightness;
  Eigen::ArrayXf surroundings;  ///< The mean energy of the patches about it.
  Indices beside;  ///< The row of the patch to its right, or else below it, or else −1.

  /// Patches in which many pixels repeat their neighbours are left out: they are drawn, or blown
  /// out, and say nothing of the noise elsewhere. If hardly any are left, there are none.
  static std::array<PatchSurvey, kLevels> of(const Picture& picture, Index planeCount);

  [[nodiscard]] Index count() const { return brightness.size(); }

  /// Each patch's Σ weights ∘ powers in a plane, or in all of them.
  [[nodiscard]] Eigen::ArrayXf energies(const dct::Spectrum& weights, Index plane) const;
  [[nodiscard]] Eigen::ArrayXf energies(const dct::Spectrum& weights) const;
};

/// The value that this share of the others lie below.
float quantile(Eigen::ArrayXf values, double share);

inline constexpr float kExcluded = std::numeric_limits<float>::infinity();

/// The places of the lowest scores: that share of those not excluded, and 30 at least.
Indices lowest(const Eigen::ArrayXf& scores, double share);

}  // namespace lf

// Noise as a camera leaves it. The variance of a patch's cosine coefficient is
//   (white + coloured(frequency)) · gain(brightness),
// for each opponent plane at each level of a pyramid.
#pragma once

#include "image/brightness_gain.h"

namespace lf {

struct NoiseModel {
  static constexpr Index kLevels = PatchSurvey::kLevels;
  using Spectra = std::array<dct::Spectrum, kLevels>;

  struct OfPlane {
    float white = 0;  ///< At full size.
    Spectra coloured{dct::Spectrum::Zero(), dct::Spectrum::Zero(), dct::Spectrum::Zero()};

    [[nodiscard]] float whiteAt(Index level) const { return white * whiteShareAt(level); }
  };

  std::vector<OfPlane> planes;
  BrightnessGain gain;
  float certainty = 0;    ///< From 0 to 1, that the coloured part is noise and not faint texture.
  double sigma = 0;       ///< In each colour, over the whole picture, before any clipping.
  double whiteSigma = 0;  ///< The part of it that is white.

  /// Each halving takes the mean of four pixels.
  static float whiteShareAt(Index level) { return 1 / static_cast<float>(1 << (2 * level)); }

  static NoiseModel white(double sigma, Index planeCount);
  static NoiseModel estimate(const Picture& picture, Index planeCount, const Tones& tones);
};

}  // namespace lf

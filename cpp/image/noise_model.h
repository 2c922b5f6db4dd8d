// Noise as a camera leaves it. The variance of a patch's cosine coefficient is
//   (white + coloured(frequency)) · gain(brightness),
// for each opponent plane at each level of a pyramid.
#pragma once

#include "image/dct.h"
#include "image/tones.h"

namespace lf {

/// Linear between the middles of equal bins of the tones.
struct BrightnessGain {
  static constexpr Index kBins = 8;
  using Bins = Eigen::Array<float, kBins, 1>;

  Bins values = Bins::Ones();
  float darkest = 0;  ///< In the first opponent plane.
  float binsPerUnit = 0;

  [[nodiscard]] float place(float brightness) const { return (brightness - darkest) * binsPerUnit; }
  [[nodiscard]] float operator()(float brightness) const {
    const float at = std::clamp<float>(place(brightness) - 0.5F, 0, kBins - 1.001F);
    const auto bin = static_cast<Index>(at);
    return values[bin] + (values[bin + 1] - values[bin]) * (at - static_cast<float>(bin));
  }
};

struct NoiseModel {
  static constexpr Index kLevels = 3;
  using Spectra = std::array<dct::Spectrum, kLevels>;

  struct OfPlane {
    float white = 0;  ///< At full size.
    Spectra coloured{dct::Spectrum::Zero(), dct::Spectrum::Zero(), dct::Spectrum::Zero()};

    [[nodiscard]] float whiteAt(Index level) const { return white * whiteShareAt(level); }
  };

  std::vector<OfPlane> planes;
  BrightnessGain gain;
  double sigma = 0;       ///< In each colour, over the whole picture, before any clipping.
  double whiteSigma = 0;  ///< The part of it that is white.

  /// Each halving takes the mean of four pixels.
  static float whiteShareAt(Index level) { return 1 / static_cast<float>(1 << (2 * level)); }

  static NoiseModel white(double sigma, Index planeCount);
  static NoiseModel estimate(const Picture& picture, Index planeCount, const Tones& tones);
};

}  // namespace lf

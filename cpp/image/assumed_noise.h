// The noise that the denoiser takes out. It is measured in flat areas, which a camera smooths and a
// JPEG quantizes most, so where the spectrum shows such smoothing, more is assumed than was seen.
#pragma once

#include "image/noise_model.h"

namespace lf {

class AssumedNoise {
 public:
  /// `strength` is a factor on every deviation.
  AssumedNoise(const NoiseModel& measured, double strength);

  [[nodiscard]] dct::Spectrum deviations(Index plane, Index level) const;

  /// Factors on those, at a quarter of a level's size, from its brightness at half: for every
  /// plane, and a further one for the brightness, which has errors of its own among edges.
  [[nodiscard]] Plane toneFactors(const Plane& brightness) const;
  [[nodiscard]] Plane edgeFactors(const Plane& brightness, Index level) const;

 private:
  [[nodiscard]] dct::Spectrum variances(Index plane, Index level) const;

  const NoiseModel* measured_;
  float strength_;
  float smoothing_;  // From 0 to 1.
};

}  // namespace lf

// What a survey's flattest patches show of the noise. Where a picture has no flat patch, this takes
// texture for noise.
#pragma once

#include "image/brightness_gain.h"

namespace lf {

/// A survey that is not empty, with each patch's noise brought to a gain of 1.
class NoiseEvidence {
 public:
  NoiseEvidence(const PatchSurvey& survey, const BrightnessGain& gain);

  [[nodiscard]] Index patchCount() const { return survey_->count(); }

  /// By plane.

  [[nodiscard]] std::vector<dct::Spectrum> spectra() const;

  /// By plane, the variance of the finest frequencies, where a picture itself has least.
  [[nodiscard]] std::vector<float> floors() const;

  /// Noise is as strong in one patch as in the next, while texture comes and goes. This is the
  /// spread of the flatter patches' log energy in a band, beyond that of noise with this spectrum.
  [[nodiscard]] float unevenness(Index plane, const dct::Spectrum& band,
                                 const dct::Spectrum& spectrum) const;

 private:
  [[nodiscard]] Indices flattest(const dct::Spectrum& judged, float surroundings) const;
  [[nodiscard]] std::vector<dct::Spectrum> meanPowers(const Indices& chosen) const;

  const PatchSurvey* survey_;
  Eigen::ArrayXf gains_;
};

}  // namespace lf

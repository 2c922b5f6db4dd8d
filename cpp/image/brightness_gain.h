// How the noise's variance depends on brightness.
#pragma once

#include "image/patch_survey.h"
#include "image/tones.h"

namespace lf {

/// Linear between the middles of equal bins of the tones.
class BrightnessGain {
 public:
  /// 1 everywhere.
  BrightnessGain() = default;

  /// From the energy of the fine frequencies in each bin's flatter patches.
  BrightnessGain(const PatchSurvey& survey, const Tones& tones);

  /// At a value of the first opponent plane.
  [[nodiscard]] float operator()(float brightness) const {
    const float at = std::clamp<float>(placeOf(brightness) - 0.5F, 0, kBins - 1.001F);
    const auto bin = static_cast<Index>(at);
    return values_[bin] + (values_[bin + 1] - values_[bin]) * (at - static_cast<float>(bin));
  }

  /// Over the picture, as it would be if nothing had been clipped.
  [[nodiscard]] double unclippedMean() const { return unclippedMean_; }

 private:
  static constexpr Index kBins = 8;
  using Bins = Eigen::Array<float, kBins, 1>;

  [[nodiscard]] float placeOf(float brightness) const {
    return (brightness - darkest_) * binsPerUnit_;
  }

  static Bins logVariances(const PatchSurvey& survey, const Eigen::ArrayXf& bins);

  Bins values_ = Bins::Ones();
  float darkest_ = 0;
  float binsPerUnit_ = 0;
  double unclippedMean_ = 1;
};

}  // namespace lf

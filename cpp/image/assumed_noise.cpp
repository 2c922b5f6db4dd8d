#include "image/assumed_noise.h"

#include <algorithm>

#include "image/pyramid.h"

namespace lf {
namespace {

/// A sensor's noise is as fine in colour as in brightness, and smoothing takes that from the colour
/// first. A grey picture gives no sign either way.
float smoothingOf(const NoiseModel& noise) {
  if (noise.planes.size() == 1) return 0.5F;
  const auto fine = [&](Index c) {
    return noise.planes[c].white + dct::meanIn(dct::band(4, 5), noise.planes[c].coloured[0]);
  };
  const float colourOverBrightness = std::sqrt((fine(1) + fine(2)) / 2 / fine(0));
  return std::clamp(2 * (1.1F - colourOverBrightness), 0.0F, 1.0F);
}

/// factor · (ring / pivot)^power, with the rings counted at full size.
dct::Spectrum margins(float factor, float pivot, float power, Index level) {
  return dct::Spectrum::NullaryExpr([&](Index k) {
    const auto ring = static_cast<float>(std::max<Index>(dct::ringOf(k), 1));
    return factor * std::pow(ring / static_cast<float>(1 << level) / pivot, power);
  });
}

}  // namespace

AssumedNoise::AssumedNoise(const NoiseModel& measured, double strength)
    : measured_(&measured),
      strength_(static_cast<float>(strength)),
      smoothing_(measured.certainty * smoothingOf(measured)) {}

dct::Spectrum AssumedNoise::variances(Index plane, Index level) const {
  const dct::Spectrum& seen = measured_->planes[plane].coloured[level];
  const float white = measured_->planes[plane].whiteAt(level);

  if (plane == 0)
    return white + seen * margins(std::lerp(1.1F, 1.45F, smoothing_), 3, 0.4F, level).square();
  // Smoothing cannot have hidden much more in the colour than the brightness shows.
  const dct::Spectrum most = seen.max(2.5F * variances(0, level));
  return white + (seen * margins(2, 1, 0.6F, level).square()).min(most);
}

dct::Spectrum AssumedNoise::deviations(Index plane, Index level) const {
  return strength_ * variances(plane, level).sqrt();
}

Plane AssumedNoise::toneFactors(const Plane& brightness) const {
  return blurred(halved(brightness)).unaryExpr([&](float mean) {
    return std::sqrt(measured_->gain(mean));
  });
}

Plane AssumedNoise::edgeFactors(const Plane& brightness, Index level) const {
  constexpr float kMostAdded = 0.7F;
  const float coloured = measured_->planes[0].coloured[level].mean();
  const float variance = measured_->planes[0].whiteAt(level) + coloured;
  const Plane detail = blurred(halved((brightness - blurred(brightness, 2)).cwiseAbs2()));
  return 1 + kMostAdded * smoothing_ * coloured / variance * detail.array() /
                 (detail.array() + 4 * variance);
}

}  // namespace lf

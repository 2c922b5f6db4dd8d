// What the flattest patches show is cut back to what a camera can make, in shape and in strength.
#include "image/noise_model.h"

#include <algorithm>
#include <span>

#include "image/noise_evidence.h"

namespace lf {
namespace {

using dct::band;
using dct::meanIn;
using dct::Spectrum;
using Spectra = NoiseModel::Spectra;

/// Grass, gravel and fur are more uneven than this, and a camera's noise is less so.
constexpr float kAsTexture = 0.42F;

/// From 0 at `from` to 1 at `to`.
float ramp(float value, float from, float to) {
  return std::clamp((value - from) / (to - from), 0.0F, 1.0F);
}

/// The steepest that a camera's noise rises towards low frequencies, as a variance up to a factor.
/// `ring` is at full size. Demosaicing and smoothing reach over two pixels or so in brightness, and
/// several times as far in colour.
float steepestSpectrum(float ring, bool isColour) {
  constexpr float kKnee = 0.25F;
  constexpr float kPower = 0.85F;
  if (isColour) return std::pow(1 + square(ring / kKnee), -1.25F);
  return std::pow(ring, -kPower) / (1 + std::pow(ring / 5, 5.0F));
}

/// Lowers each ring to what the finer ones allow. Noise has no direction, so a coefficient far
/// above the middle of its ring is lowered too.
void limitShape(Spectra& spectra, bool isColour) {
  // Rings finer than this are what a JPEG happened to keep, and bound nothing.
  const Index finestBound = isColour ? 3 : 5;
  std::vector<std::pair<float, float>> bounds;  // A ring at full size, and the factor there.
  for (Index level = 0; level < NoiseModel::kLevels; ++level) {
    Spectrum& spectrum = spectra[level];
    const float unit = NoiseModel::whiteShareAt(level);
    for (Index ring = 10; ring >= 1; --ring) {
      const Spectrum members = band(ring, ring);
      const float middle = quantile((members > 0).select(spectrum, kExcluded),
                                    (members.sum() - 1) / 2 / (dct::kLength - 1));
      const Spectrum round = spectrum.min(2.5F * middle);
      const float frequency = static_cast<float>(ring) * std::sqrt(unit);
      const float measured =
          meanIn(members, round) / (unit * steepestSpectrum(frequency, isColour));
      float allowed = measured;
      for (const auto& [finer, most] : bounds) {
        if (finer >= frequency) allowed = std::min(allowed, most);
      }
      if (ring <= (level == 0 ? finestBound : 2)) bounds.emplace_back(frequency, allowed);
      spectrum = (members > 0).select(round * (allowed / measured), spectrum);
    }
    spectrum[0] = meanIn(band(1, 1), spectrum);
  }
}

/// The part of a variance that is taken for noise. Faint noise needs no proof, as little is lost if
/// it was texture. Stronger noise must be the more even. What is far past its limit is texture,
/// under which no noise would show.
float credible(float variance, float unevenness, float fullScale) {
  constexpr float kFaint = 3.5F / 255;

  const float limit = square(kFaint * fullScale * std::max(1.0F, square(kAsTexture / unevenness)));
  if (variance <= limit) return variance;
  return limit * std::min(1.0F, square(3 * limit / variance));
}

/// The share of the middle frequencies' variance that lies above the white floor.
float colouredShare(const Spectrum& spectrum, float floor) {
  return std::max(1 - floor / meanIn(band(3, 5), spectrum), 1e-3F);
}

/// By plane, and never 0.
std::vector<Spectra> measureSpectra(std::span<const PatchSurvey> surveys,
                                    const BrightnessGain& gain, float least) {
  std::vector<Spectra> spectra(surveys[0].powers.size());
  for (std::size_t level = 0; level < surveys.size(); ++level) {
    for (Spectra& plane : spectra) plane[level].setConstant(least);
    if (surveys[level].count() == 0) continue;
    const std::vector<Spectrum> measured = NoiseEvidence(surveys[level], gain).spectra();
    for (std::size_t c = 0; c < spectra.size(); ++c) spectra[c][level] = measured[c].max(least);
  }
  return spectra;
}

/// Takes this share of what rises above the plane's white noise.
void setColoured(NoiseModel::OfPlane& plane, const Spectra& spectra, float share) {
  for (Index level = 0; level < NoiseModel::kLevels; ++level)
    plane.coloured[level] = share * (spectra[level] - plane.whiteAt(level)).max(0);
}

/// Gives the share of the brightness's measured variance that was taken for noise.
float addBrightnessNoise(NoiseModel& model, Spectra spectra, const NoiseEvidence& evidence,
                         float fullScale) {
  NoiseModel::OfPlane& plane = model.planes[0];
  // White noise evens out the texture under it, and a small share cannot be told from error, which
  // in a small picture is large.
  const float error = std::hypot(0.1F, 3 / std::sqrt(static_cast<float>(evidence.patchCount())));
  const float unevenness = std::hypot(evidence.unevenness(0, band(3, 5), spectra[0]), error) /
                           colouredShare(spectra[0], plane.white);
  model.certainty = ramp(unevenness, 1.2F * kAsTexture, kAsTexture);
  limitShape(spectra, false);
  const float measured = spectra[0].mean();
  if (measured <= plane.white) return 1;
  const float believed = std::max(plane.white, credible(measured, unevenness, fullScale));
  setColoured(plane, spectra, ramp(believed, plane.white, measured));
  return believed / measured;
}

/// Coarse noise in colour stands far above its white floor, and comes with noise in brightness.
void addColourNoise(NoiseModel::OfPlane& plane, Spectra spectra,
                    const NoiseModel::OfPlane& brightness, float trust) {
  constexpr float kTie = 6;
  limitShape(spectra, true);
  const float coarse = meanIn(band(1, 2), spectra[0]);
  const float most = kTie * (brightness.white + meanIn(band(1, 3), brightness.coloured[0]));
  setColoured(plane, spectra, ramp(coarse / plane.white, 2, 4) * std::min(trust, most / coarse));
}

}  // namespace

NoiseModel NoiseModel::white(double sigma, Index planeCount) {
  return {.planes = std::vector(planeCount, OfPlane{static_cast<float>(square(sigma))}),
          .sigma = sigma,
          .whiteSigma = sigma};
}

NoiseModel NoiseModel::estimate(const Picture& picture, Index planeCount, const Tones& tones) {
  const auto surveys = PatchSurvey::of(picture, planeCount);
  NoiseModel model = white(0, planeCount);
  if (surveys[0].count() == 0) return model;
  model.gain = BrightnessGain(surveys[0], tones);
  const NoiseEvidence evidence(surveys[0], model.gain);
  const auto fullScale = static_cast<float>(tones.span * std::sqrt(planeCount));
  const float least = square(1e-6F * fullScale);  // Float's rounding.

  const std::vector<Spectra> spectra = measureSpectra(surveys, model.gain, least);

  // No texture is white, so the whiter a plane is, the less its floor needs proof. Colour has less
  // texture, so white noise that shows there is in the brightness too.
  const std::vector<float> floors = evidence.floors();
  float proven = least;
  for (Index c = planeCount - 1; c >= 0; --c) {
    const float floor = std::max(floors[c], least);
    const float unevenness = evidence.unevenness(c, band(7, 10), Spectrum::Constant(floor)) *
                             colouredShare(spectra[c][0], floor);
    proven = model.planes[c].white =
        std::max(std::min(proven, floor), credible(floor, unevenness, fullScale));
  }

  const float trust = addBrightnessNoise(model, spectra[0], evidence, fullScale);
  for (Index c = 1; c < planeCount; ++c)
    addColourNoise(model.planes[c], spectra[c], model.planes[0], trust);

  double white = 0;
  double coloured = 0;
  for (const OfPlane& plane : model.planes) {
    white += plane.white;
    coloured += plane.coloured[0].mean();
  }
  const double weight = model.gain.unclippedMean() / static_cast<double>(planeCount);
  model.whiteSigma = std::sqrt(weight * white);
  model.sigma = std::sqrt(weight * (white + coloured));
  return model;
}

}  // namespace lf

#include "image/noise_evidence.h"

#include <algorithm>

namespace lf {
namespace {

using dct::band;
using dct::meanIn;
using dct::Spectrum;
using Values = Eigen::ArrayXf;

constexpr float kExcluded = std::numeric_limits<float>::infinity();

/// The places of the lowest scores: that share of those not excluded, and 30 at least.
Indices lowest(const Values& scores, double share) {
  const auto count = static_cast<double>((scores < kExcluded).count());
  const float bar = quantile(scores, std::clamp(30 / count, share, 1.0) * (count - 1) /
                                         std::max(static_cast<double>(scores.size()) - 1, 1.0));
  Indices chosen;
  for (Index i = 0; i < scores.size(); ++i) {
    if (scores[i] <= bar) chosen.push_back(i);
  }
  return chosen;
}

}  // namespace

BrightnessGain measureGain(const PatchSurvey& survey, const Tones& tones) {
  using Bins = BrightnessGain::Bins;
  constexpr Index kBins = BrightnessGain::kBins;
  // In logarithms of variances: the most rise from a bin to the next, and the measurement's error.
  constexpr float kSteepest = 0.5F;
  constexpr float kError = 0.15F;
  constexpr float kShare = 0.3F;
  const double toPlane = std::sqrt(survey.powers.size());
  BrightnessGain gain{.darkest = static_cast<float>((tones.high - tones.span) * toPlane),
                      .binsPerUnit = static_cast<float>(kBins / (tones.span * toPlane))};
  const Values fine = survey.energies(band(4, 10));
  const Values scores = survey.surroundings + survey.energies(band(1, 3));
  const Values bins = survey.brightness.unaryExpr(
      [&](float value) { return std::floor(std::clamp<float>(gain.place(value), 0, kBins - 1)); });
  Bins measured = Bins::Constant(kExcluded);
  for (Index bin = 0; bin < kBins; ++bin) {
    const auto isIn = bins == static_cast<float>(bin);
    if (isIn.count() < std::max<Index>(60, survey.count() / 100)) continue;
    const float level = fine(lowest(isIn.select(scores, kExcluded), kShare)).mean();
    if (level > 0) measured[bin] = std::log(level);
  }
  if (measured.minCoeff() == kExcluded) return gain;

  // A bin with no flat patch reads too high, and an empty one takes its nearest neighbour's value.
  Bins logs;
  for (Index bin = 0; bin < kBins; ++bin) {
    const Bins distances = (Bins::LinSpaced(0, kBins - 1) - static_cast<float>(bin)).abs();
    Index nearest = 0;
    (measured < kExcluded).select(distances, kExcluded).minCoeff(&nearest);
    logs[bin] = std::min(measured[nearest], (measured + kSteepest * distances).minCoeff());
  }
  logs -= quantile(bins.unaryExpr([&](float bin) { return logs[static_cast<Index>(bin)]; }), 0.5);
  // White noise cannot be told from fine texture by its spectrum, so a rise needs more proof.
  const bool isWhite = quantile(survey.energies(band(3, 4), 0), 0.1) / band(3, 4).sum() <
                       2 * quantile(survey.energies(band(8, 10), 0), 0.1) / band(8, 10).sum();
  const float leastRise = isWhite ? 3 * kError : kError;
  gain.values = logs.unaryExpr([&](float value) {
    return std::exp(std::clamp(value - std::clamp(value, -kError, leastRise), -1.0F, 1.0F));
  });
  return gain;
}

NoiseEvidence::NoiseEvidence(const PatchSurvey& survey, const BrightnessGain& gain)
    : survey_(&survey), gains_(survey.brightness.unaryExpr(gain)) {}

/// The tenth of the patches that have least in `judged`, and about them. They say nothing true of
/// those frequencies, where they were chosen for lulls in the noise.
Indices NoiseEvidence::flattest(const Spectrum& judged, float surroundings) const {
  return lowest((survey_->energies(judged) + surroundings * survey_->surroundings) / gains_, 0.1);
}

std::vector<Spectrum> NoiseEvidence::meanPowers(const Indices& chosen) const {
  std::vector<Spectrum> means;
  for (const Rows<float>& powers : survey_->powers) {
    Spectrum& mean = means.emplace_back(Spectrum::Zero());
    for (const Index i : chosen)
      simd::addScaled(mean.data(), 1 / gains_[i] / static_cast<float>(chosen.size()), &powers(i, 0),
                      dct::kLength);
  }
  return means;
}

// The frequencies are split as a chessboard is, and each half judges for the other.
std::vector<Spectrum> NoiseEvidence::spectra() const {
  const Spectrum odd =
      Spectrum::NullaryExpr([](Index k) { return static_cast<float>((k + k / dct::kSide) % 2); });
  std::vector<Spectrum> spectra = meanPowers(flattest(odd, 1));
  const std::vector<Spectrum> others = meanPowers(flattest(1 - odd, 1));
  for (std::size_t c = 0; c < spectra.size(); ++c)
    spectra[c] = (1 - odd) * spectra[c] + odd * others[c];
  return spectra;
}

// Texture leaks into the finest frequencies in proportion to its power in the coarsest. Comparing
// the flat patches with all of them gives that proportion. Half of the leak is taken off, since
// too low a floor costs more than one too high.
std::vector<float> NoiseEvidence::floors() const {
  const Spectrum finest = band(7, 10);
  const Spectrum coarsest = band(1, 2);
  const std::vector<Spectrum> flat = meanPowers(flattest(band(3, 6), 0.02F));
  const std::vector<Spectrum> all = meanPowers(lowest(survey_->surroundings, 1));
  std::vector<float> floors;
  for (std::size_t c = 0; c < flat.size(); ++c) {
    const float floor = meanIn(finest, flat[c]);
    const float texture = meanIn(coarsest, flat[c]) - floor;
    const float moreTexture = meanIn(coarsest, all[c] - flat[c]);
    const float leak =
        moreTexture > 0 ? texture / moreTexture * meanIn(finest, all[c] - flat[c]) : 0;
    floors.push_back(floor - std::clamp(leak / 2, 0.0F, floor / 4));
  }
  return floors;
}

float NoiseEvidence::unevenness(Index plane, const Spectrum& band, const Spectrum& spectrum) const {
  const Values energies = survey_->energies(band / spectrum, plane) / gains_ + 1e-3F;
  std::vector<float> steps;
  for (const Index i : lowest(survey_->surroundings / gains_, 0.25)) {
    if (survey_->beside[i] >= 0)
      steps.push_back(std::log(energies[i] / energies[survey_->beside[i]]));
  }
  if (steps.empty()) return 0;
  // A normal difference has a median size of 0.954 σ, which is taken at the low end of its error.
  const float spread = quantile(Values::Map(steps.data(), std::ssize(steps)).abs(), 0.5) / 0.954F /
                       (1 + 1 / std::sqrt(static_cast<float>(steps.size())));
  // The logarithm of χ² has a variance of 2 / its degrees of freedom.
  return std::sqrt(std::max(square(spread) - 2 / band.sum(), 0.0F));
}

// The patches that were clipped least count most.
double NoiseEvidence::beforeClipping(double variance, const Tones& tones) const {
  const Index step = survey_->count() / 500 + 1;
  const double toColour = 1 / std::sqrt(survey_->powers.size());
  double before = variance;
  for (int round = 0; round < 4; ++round) {
    double seen = 0;
    double expected = 0;
    for (Index i = 0; i < survey_->count(); i += step) {
      const double kept =
          std::max(tones.varianceKept(toColour * survey_->brightness[i], std::sqrt(before)), 0.3);
      const double weight = std::pow(kept, 6);
      seen += weight * gains_[i];
      expected += weight * kept;
    }
    before = variance * seen / expected;
  }
  return before;
}

}  // namespace lf

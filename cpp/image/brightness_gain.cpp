#include "image/brightness_gain.h"

#include <algorithm>

namespace lf {
namespace {

using dct::band;
using Values = Eigen::ArrayXf;

// In logarithms of variances: the most rise from a bin to the next, the error of a measurement, and
// the most that any bin differs from the middle one.
constexpr float kSteepest = 0.5F;
constexpr float kError = 0.15F;
constexpr float kWidest = 1;

bool looksWhite(const PatchSurvey& survey) {
  const auto flatPower = [&](const dct::Spectrum& rings) {
    return quantile(survey.energies(rings, 0), 0.1) / rings.sum();
  };
  return flatPower(band(3, 4)) < 2 * flatPower(band(8, 10));
}

}  // namespace

/// Of a fine coefficient.
auto BrightnessGain::logVariances(const PatchSurvey& survey, const Values& bins) -> Bins {
  const Values fine =
      survey.energies(band(4, 10)) / (band(4, 10).sum() * static_cast<float>(survey.powers.size()));
  const Values scores = survey.surroundings + survey.energies(band(1, 3));
  Bins measured = Bins::Constant(kExcluded);
  for (Index bin = 0; bin < kBins; ++bin) {
    const auto isIn = bins == static_cast<float>(bin);
    if (isIn.count() < std::max<Index>(60, survey.count() / 100)) continue;
    const float variance = fine(lowest(isIn.select(scores, kExcluded), 0.3)).mean();
    if (variance > 0) measured[bin] = std::log(variance);
  }
  if (measured.minCoeff() == kExcluded)
    return Bins::Constant(std::log(quantile(fine, 0.3) + 1e-30F));

  // A bin with no flat patch reads too high, and an empty one takes its nearest neighbour's value.
  Bins logs;
  for (Index bin = 0; bin < kBins; ++bin) {
    const Bins distances = (Bins::LinSpaced(0, kBins - 1) - static_cast<float>(bin)).abs();
    Index nearest = 0;
    (measured < kExcluded).select(distances, kExcluded).minCoeff(&nearest);
    logs[bin] = std::min(measured[nearest], (measured + kSteepest * distances).minCoeff());
  }
  return logs;
}

BrightnessGain::BrightnessGain(const PatchSurvey& survey, const Tones& tones) {
  const double toPlane = std::sqrt(survey.powers.size());
  darkest_ = static_cast<float>((tones.high - tones.span) * toPlane);
  binsPerUnit_ = static_cast<float>(kBins / (tones.span * toPlane));
  const Values bins = survey.brightness.unaryExpr(
      [&](float value) { return std::floor(std::clamp<float>(placeOf(value), 0, kBins - 1)); });
  const auto byPatch = [&](const Bins& values) -> Values {
    return bins.unaryExpr([&](float bin) { return values[static_cast<Index>(bin)]; });
  };
  const Bins seen = logVariances(survey, bins);

  // What clipping does to white noise is known, and is set aside while the rest is judged.
  const bool isWhite = looksWhite(survey);
  Bins kept = Bins::Ones();
  float middle = quantile(byPatch(seen), 0.5);
  for (int round = 0; round < 4 && isWhite && tones.areClipped; ++round) {
    for (Index bin = 0; bin < kBins; ++bin) {
      const auto isIn = (bins == static_cast<float>(bin)).cast<float>();
      const float mean = isIn.sum() > 0
                             ? (isIn * survey.brightness).sum() / isIn.sum()
                             : darkest_ + (static_cast<float>(bin) + 0.5F) / binsPerUnit_;
      kept[bin] = static_cast<float>(tones.varianceKept(mean / toPlane, std::exp(middle / 2)));
    }
    middle = quantile(byPatch(seen - kept.log()), 0.5);
  }

  // White noise cannot be told from fine texture by its spectrum, so a rise needs more proof.
  const float leastRise = isWhite ? 3 * kError : kError;
  const Bins unclipped = (seen - kept.log() - middle).unaryExpr([&](float rise) {
    return std::exp(std::clamp(rise - std::clamp(rise, -kError, leastRise), -kWidest, kWidest));
  });
  values_ = unclipped * kept;
  unclippedMean_ = byPatch(unclipped).mean();
}

}  // namespace lf

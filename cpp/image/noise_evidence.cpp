#include "image/noise_evidence.h"

#include <algorithm>

namespace lf {
namespace {

using dct::band;
using dct::meanIn;
using dct::Spectrum;
using Values = Eigen::ArrayXf;

}  // namespace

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

}  // namespace lf

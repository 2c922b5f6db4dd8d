// At each level of a pyramid, the sparse codes of single patches give a first estimate, which
// guides the coding of groups. Brightness goes first, and lends its groups and its detail to the
// colours. Each level's lowest frequencies are then taken from the level below, whose patches can
// tell them from noise.
#include "image/tile_denoiser.h"

#include "image/colour_prediction.h"
#include "image/group_shrinkage.h"
#include "image/pyramid.h"

namespace lf {
namespace {

constexpr Index kSmallStride = 6;
constexpr Index kLargeStride = 7;
constexpr Index kLargeMembers = 48;
constexpr int kRounds = 3;

// A camera smooths and quantizes flat areas most, and its noise is measured there. So the coloured
// part is taken to be stronger: by these factors at the frequency where each plane's peaks, more
// towards finer frequencies, and in brightness up to 1 + kBusy times more among edges.
constexpr float kBrightnessMargin = 1.45F;
constexpr float kColourMargin = 2.0F;
constexpr float kTilt = 0.4F;
constexpr float kBusy = 0.7F;

// Work for each pixel.
constexpr double kPlaneWork = 0.14;
constexpr double kRoundWork = 0.55;
constexpr double kBestColourWork = 0.25;

constexpr Index kAtomStride = 5;
constexpr Index kBestAtomStride = 3;
constexpr Index kColourStride = 4;
constexpr float kAtomShare = 0.5F;
constexpr float kRoundLevel = 1.0F;
constexpr float kColourLevel = 1.1F;
constexpr int kBlurs = 1;constexpr int kXb = 2;constexpr float kXl = 1;constexpr float kXt = 0.4;constexpr Index kXs = 3;

}  // namespace

TileDenoiser::TileDenoiser(const NoiseModel& noise, double strength, Quality quality,
                           const SparseModel& atoms, RestorationRun& run)
    : noise_(&noise),
      strength_(static_cast<float>(strength)),
      quality_(quality),
      atoms_(atoms, deviations(0, 0)),
      run_(&run) {}

double TileDenoiser::workPerPixel(Quality quality, Index planeCount) {
  const auto colours = static_cast<double>(planeCount - 1);
  const double extra = kRounds * kRoundWork + colours * kBestColourWork;
  return (2 + colours) * kPlaneWork + (quality == Quality::kBest ? extra : 0);
}

Planes TileDenoiser::denoiseLevel(const Planes& noisy, Index level) const {
  const auto report = [&](double work, const Planes& clean) {
    if (level == 0)
      run_->report(work * static_cast<double>(noisy[0].size()), noisy[clean.size() - 1],
                   clean.back());
  };
  Planes coarse;
  for (const Plane& plane : noisy) coarse.push_back(halved(plane));
  const Plane gains = blurred(halved(coarse[0])).unaryExpr([&](float mean) {
    return std::sqrt(noise_->gain(mean));
  });
  const Plane factors = gains.cwiseProduct(busyFactors(coarse[0], level));
  const bool goesOn =
      level + 1 < NoiseModel::kLevels && std::min(coarse[0].rows(), coarse[0].cols()) >= dct::kSide;
  if (goesOn) coarse = denoiseLevel(coarse, level + 1);

  Matches matches;
  Planes clean;
  clean.push_back(denoiseBrightness(noisy[0], {deviations(0, level), &factors}, level, matches));
  report(2 * kPlaneWork, clean);
  if (noisy.size() > 1) {
    const ColourPredictor predictor(clean[0]);
    for (Index c = 1; c < std::ssize(noisy); ++c) {
      const PlaneNoise noise{deviations(c, level), &gains};
      const Plane predicted = predictor.predict(noisy[c], noise.deviations.square().mean());
      clean.push_back(denoiseColour(noisy[c] - predicted, noise, matches));
      clean[c] += predicted;
      report(kPlaneWork + (quality_ == Quality::kBest ? kBestColourWork : 0), clean);
    }
  }
  parallelFor(goesOn ? std::ssize(clean) : 0, [&](Index c) {
    clean[c] +=
        enlarged(blurred(coarse[c] - halved(clean[c]), c == 0 ? kXb : kBlurs), clean[c]);
  });
  return clean;
}

Plane TileDenoiser::denoiseBrightness(const Plane& noisy, const PlaneNoise& noise, Index level,
                                      Matches& matches) const {
  const bool isBest = quality_ == Quality::kBest;
  Plane guide = codeWithCosines(noisy, noise, kXs);
  // The two dictionaries err differently, so their mean is better than either.
  if (level == 0)
    guide +=
        kAtomShare * (atoms_.code(noisy, noise, isBest ? kBestAtomStride : kAtomStride) - guide);
  matches.small = matchPatches(guide, {.members = 16, .stride = kSmallStride, .window = 16});
  guide = shrinkGroups(noisy, guide, matches.small, noise.times(kXl));
  if (!isBest || level > 0) return guide;
  return refineBrightness(noisy, std::move(guide), noise, matches.large);
}

// Each round takes out part of the noise that is left, and improves the guide for the next
// (Herbreteau and Kervrann 2022).
Plane TileDenoiser::refineBrightness(Plane noisy, Plane guide, const PlaneNoise& noise,
                                     Groups& groups) const {
  constexpr float kLeft = 0.6F;
  constexpr float kFall = 0.3F;
  constexpr float kFirst = 0.85F;
  float left = 1;  // The share of the noise that is still in `noisy`.
  for (int round = 1; round <= kRounds; ++round) {
    groups = matchPatches(guide, {kLargeMembers, kLargeStride, 32, 2 * round});
    // The guide's own errors count as noise too, so the level falls more slowly than `left`.
    Plane estimate =
        shrinkGroups(noisy, guide, groups, noise.times(kFirst * std::pow(left, kFall)));
    run_->report(kRoundWork * static_cast<double>(noisy.size()), guide, estimate);
    guide = std::move(estimate);
    const float next = kLeft * static_cast<float>(kRounds - round) / kRounds;
    noisy = guide + next / left * (noisy - guide);
    left = next;
  }
  return guide;
}

Plane TileDenoiser::denoiseColour(const Plane& noisy, const PlaneNoise& noise,
                                  const Matches& matches) const {
  const Plane guide =
      shrinkGroups(noisy, codeWithCosines(noisy, noise.times(kColourLevel), kColourStride),
                   matches.small, noise.times(kRoundLevel));
  return matches.large.members == 0 ? guide : shrinkGroups(noisy, guide, matches.large, noise);
}

dct::Spectrum TileDenoiser::deviations(Index plane, Index level) const {
  const float peak = (plane == 0 ? 3.0F : 1.0F) * static_cast<float>(1 << level);
  const dct::Spectrum margins = dct::Spectrum::NullaryExpr([&](Index k) {
    return (plane == 0 ? kBrightnessMargin : kColourMargin) *
           std::pow(static_cast<float>(std::max<Index>(dct::ringOf(k), 1)) / peak, plane ? kXt : kTilt);
  });
  const NoiseModel::OfPlane& noise = noise_->planes[plane];
  return strength_ *
         (noise.white * NoiseModel::whiteShareAt(level) + margins.square() * noise.coloured[level])
             .sqrt();
}

/// At a quarter of the size, from the brightness at half.
Plane TileDenoiser::busyFactors(const Plane& brightness, Index level) const {
  const NoiseModel::OfPlane& noise = noise_->planes[0];
  const float coloured = noise.coloured[level].mean();
  const float variance = noise.white * NoiseModel::whiteShareAt(level) + coloured;
  const Plane detail = blurred(halved((brightness - blurred(brightness, 2)).cwiseAbs2()));
  return 1 + kBusy * coloured / variance * detail.array() / (detail.array() + 4 * variance);
}

}  // namespace lf

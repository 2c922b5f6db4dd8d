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

/// Where one pass is all there is, it takes the noise to be this much stronger.
constexpr float kSinglePass = 1.1F;

// Work for each pixel.
constexpr double kBrightnessWork = 0.25;
constexpr double kRoundWork = 0.6;
double colourWork(const Effort& effort) { return effort.rounds == 0 ? 0.12 : 0.3; }

}  // namespace

Effort Effort::of(Quality quality, Index planeCount) {
  if (quality == Quality::kFast)
    return {.atomStride = 4, .colourStride = 4, .groupStride = 6, .rounds = 0};
  // A grey picture spends the colours' time on its one plane.
  return {.atomStride = 3, .colourStride = 2, .groupStride = 5, .rounds = planeCount == 1 ? 4 : 3};
}

double Effort::workPerPixel(Index planeCount) const {
  return kBrightnessWork + rounds * kRoundWork +
         static_cast<double>(planeCount - 1) * colourWork(*this);
}

TileDenoiser::TileDenoiser(const AssumedNoise& noise, const Effort& effort,
                           const SparseModel& atoms, RestorationRun& run)
    : noise_(noise), effort_(effort), atoms_(atoms, noise.deviations(0, 0)), run_(&run) {}

Planes TileDenoiser::denoise(const Planes& noisy, Index level) const {
  Planes coarse(noisy.size());
  parallelFor(std::ssize(noisy), [&](Index c) { coarse[c] = halved(noisy[c]); });
  const Plane gains = noise_.toneFactors(coarse[0]);
  const Plane factors = gains.cwiseProduct(noise_.edgeFactors(coarse[0], level));
  const bool goesOn =
      level + 1 < NoiseModel::kLevels && std::min(coarse[0].rows(), coarse[0].cols()) >= dct::kSide;
  if (goesOn) coarse = denoise(coarse, level + 1);

  Groups groups;
  Planes clean(noisy.size());
  const auto report = [&](Index c, double work) {
    if (level == 0) run_->report(work * static_cast<double>(noisy[c].size()), noisy[c], clean[c]);
  };
  clean[0] = denoiseBrightness(noisy[0], {noise_.deviations(0, level), &factors}, level, groups);
  report(0, kBrightnessWork);
  if (noisy.size() > 1) {
    const ColourPredictor predictor(clean[0]);
    parallelFor(2, [&](Index i) {
      clean[1 + i] =
          predictor.predict(noisy[1 + i], noise_.deviations(1 + i, level).square().mean());
    });
  }
  for (Index c = 1; c < std::ssize(noisy); ++c) {
    const PlaneNoise noise{kSinglePass * noise_.deviations(c, level), &gains};
    const Plane rest = noisy[c] - clean[c];
    clean[c] +=
        shrinkGroups(rest, codeWithCosines(rest, noise, effort_.colourStride), groups, noise);
    report(c, colourWork(effort_));
  }
  parallelFor(goesOn ? std::ssize(clean) : 0, [&](Index c) {
    // Edges in brightness are sharper, and would ring. Large groups need less help from above.
    const int blur = c > 0 ? 0 : effort_.rounds > 0 ? 2 : 1;
    clean[c] += enlarged(blurred(coarse[c] - halved(clean[c]), blur), clean[c]);
  });
  return clean;
}

Plane TileDenoiser::denoiseBrightness(const Plane& noisy, const PlaneNoise& noise, Index level,
                                      Groups& groups) const {
  // Estimates of different kinds err differently, so a mean of two is better than either.
  constexpr float kLaterShare = 0.6F;
  Plane guide = codeWithCosines(noisy, noise, 3);
  if (level == 0) guide += kLaterShare * (atoms_.code(noisy, noise, effort_.atomStride) - guide);
  groups = matchPatches(guide, {.members = 16, .stride = effort_.groupStride, .window = 16});
  Plane estimate = shrinkGroups(noisy, guide, groups, noise.times(kSinglePass));
  if (level > 0 || effort_.rounds == 0) return estimate;
  return refineInRounds(noisy, guide + kLaterShare * (estimate - guide), noise, groups);
}

// Each round takes out part of the noise that is left, and improves the guide for the next
// (Herbreteau and Kervrann 2022).
Plane TileDenoiser::refineInRounds(Plane noisy, Plane guide, const PlaneNoise& noise,
                                   Groups& groups) const {
  constexpr float kFirst = 0.88F;
  constexpr float kFall = 0.33F;
  const int rounds = effort_.rounds;
  float left = 1;  // The share of the noise that is still in `noisy`.
  for (int round = 1; round <= rounds; ++round) {
    groups =
        matchPatches(guide, {.members = 48, .stride = 7, .window = 32, .phase = Index{2} * round});
    // The guide's own errors count as noise too, so the level falls more slowly than `left`.
    Plane estimate =
        shrinkGroups(noisy, guide, groups, noise.times(kFirst * std::pow(left, kFall)));
    run_->report(kRoundWork * static_cast<double>(noisy.size()), guide, estimate);
    guide = std::move(estimate);
    const float next = 0.6F * static_cast<float>(rounds - round) / static_cast<float>(rounds);
    noisy = guide + next / left * (noisy - guide);
    left = next;
  }
  return guide;
}

}  // namespace lf

// The first estimate is K-SVD's (Elad and Aharon 2006): OMP until the residual is the size of the
// noise. Each later round takes out part of the noise that is left and improves the guide for the
// next (Herbreteau and Kervrann 2022).
#include "image/denoise.h"

#include "image/group_shrinkage.h"
#include "image/noise_level.h"
#include "image/patch_coding.h"

namespace lf {
namespace {

/// Below this there is nothing to take out, even of a float picture.
constexpr double kNegligibleSigma = 1e-4;

/// More noise takes larger patches to see through.
GroupShape groupShapeFor(double sigma) {
  if (sigma < 15) return {.patchSize = 8, .members = 40, .stride = 5};
  if (sigma < 35) return {.patchSize = 8, .members = 48, .stride = 5};
  return {.patchSize = 10, .members = 56, .stride = 6};
}

Planes denoiseTile(const Tile& tile, const PatchCoder& coder, double sigma, Quality quality,
                   RestorationRun& run) {
  const int rounds = quality == Quality::kBest ? 5 : 1;
  const double strength = rounds > 1 ? 0.9 : 1;  // Several rounds would wear fine texture away.
  Planes noisy = toOpponent(tile.planes);
  Planes guide = toOpponent(coder.rebuild(tile.planes, 2).planes);
  Groups groups;
  double left = 1;  // The share of the noise that is still in `noisy`.
  for (int round = 0; round < rounds; ++round) {
    const double done = (round + 1.0) / rounds;
    if (round % 2 == 0) groups = matchPatches(guide[0], groupShapeFor(sigma));
    // The guide's own errors count as noise too, so the level falls more slowly than `left`.
    const double level = std::pow(left, 0.4) * sigma;
    Planes estimate = shrinkGroups(noisy, guide, groups, {strength * level, level});
    run.reportRound(tile, done, guide, estimate);
    guide = std::move(estimate);
    const double next = 0.6 * (1 - done);
    for (std::size_t c = 0; c < noisy.size(); ++c) {
      noisy[c] = guide[c] + static_cast<float>(next / left) * (noisy[c] - guide[c]);
    }
    left = next;
  }
  return fromOpponent(guide);
}

}  // namespace

Restored denoise(Picture picture, const DenoiseOptions& options,
                 const Observer<SparseModel>& observer) {
  picture.requireUsable(kRestorationPatchSize);
  RestorationRun run(picture, observer);
  const NoiseLevel noise = measureNoise(picture, run.planeCount(), options.sigma);
  const SparseModel& model = run.learn(picture, 3 * std::max(noise.sigma, 5.0), options.seed);
  if (noise.sigma > kNegligibleSigma) {
    const double allowed = 1.08 * noise.sigma * std::sqrt(model.loadings.rows());
    const PatchCoder coder(
        model, {.method = CodingMethod::kOmp, .maxNonzeros = 24, .maxResidual = allowed});
    processInTiles(picture, run.planeCount(), [&](const Tile& tile) {
      Planes clean = denoiseTile(tile, coder, noise.sigma, options.quality, run);
      if (noise.clipped) undoClipping(clean, noise.sigma);
      return clean;
    });
  }
  Restored restored = run.finish(std::move(picture));
  restored.sigma = noise.sigma;
  return restored;
}

}  // namespace lf

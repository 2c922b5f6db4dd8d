#include "image/denoise.h"

#include "image/tile_denoiser.h"
#include "image/tiles.h"

namespace lf {

Restored denoise(Picture picture, const DenoiseOptions& options,
                 const Observer<SparseModel>& observer) {
  picture.requireUsable(dct::kSide);
  const Index planeCount = picture.planeCount();
  const Tones tones = Tones::of(picture);
  const NoiseModel noise = options.sigma ? NoiseModel::white(*options.sigma, planeCount)
                                         : NoiseModel::estimate(picture, planeCount, tones);
  // Below this there is nothing to take out, even of a float picture.
  const bool isNoisy = noise.sigma * options.strength > 1e-5 * tones.span;

  const Area wanted = options.region.value_or(picture.whole());
  const Effort effort = Effort::of(options.quality, planeCount);
  const double workPerPixel = effort.workPerPixel(planeCount);
  RestorationRun run(observer, isNoisy ? workPerPixel * tiledSize(picture, wanted) : 0);
  const double coarseVariance = noise.planes[0].white + noise.planes[0].coloured[0][0];
  constexpr double kLambda = 2.5;
  const double lambda =
      kLambda *
      std::max(std::sqrt(coarseVariance / static_cast<double>(planeCount)), tones.span / 100);
  const SparseModel& atoms = run.learn(picture, options.quality,
                                       workPerPixel * picture.whole().size(), lambda, options.seed);
  if (isNoisy) {
    const TileDenoiser denoiser({noise, options.strength}, effort, atoms, run);
    processInTiles(picture, planeCount, wanted, [&](Planes tile) {
      Planes clean = fromOpponent(denoiser.denoise(toOpponent(std::move(tile))));
      tones.undoClipping(clean, noise.whiteSigma * std::min(options.strength, 1.0));
      return clean;
    });
  }
  if (wanted.size() < picture.whole().size()) picture = picture.cropped(wanted);
  Restored restored = run.finish(std::move(picture));
  restored.sigma = noise.sigma;
  return restored;
}

}  // namespace lf

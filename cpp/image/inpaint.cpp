// The first estimate codes each patch from its known pixels. Each later round treats the error in
// the filled pixels as noise, of a level that falls from round to round.
#include "image/inpaint.h"

#include <algorithm>

#include "image/group_shrinkage.h"
#include "image/patch_coding.h"
#include "image/smooth_fill.h"

namespace lf {
namespace {

using Mask = Eigen::Map<const Rows<std::uint8_t>>;

/// A smooth fill of the whole picture, so that a hole wider than a tile is filled from its rim. It
/// also wipes out what the missing pixels held, colour included.
void prefill(Picture& picture, const std::vector<std::uint8_t>& bytes) {
  const Mask mask(bytes.data(), picture.height, picture.width);
  picture.wipe(bytes);
  const Index planeCount = picture.planeCount();
  for (Index c = 0; c < planeCount; ++c) {
    Plane plane = picture.readPlane({0, picture.height}, {0, picture.width}, c, planeCount);
    plane = (mask.array() != 0).select(NAN, plane);
    fillSmoothly(plane);
    picture.writePlane(0, plane, c, planeCount, &bytes);
  }
}

/// The transparent pixels outside the mask, whose colour means nothing: a canvas makes it black.
/// Empty if no other pixel is known, as in a picture whose alpha was never set.
std::vector<std::uint8_t> unseenPixels(const Picture& picture,
                                       const std::vector<std::uint8_t>& mask) {
  std::vector<std::uint8_t> unseen = picture.transparent();
  bool seesAny = false;
  for (std::size_t at = 0; at < unseen.size(); ++at) {
    seesAny |= unseen[at] == 0 && mask[at] == 0;
    if (mask[at] != 0) unseen[at] = 0;
  }
  if (!seesAny || std::ranges::find(unseen, 1) == unseen.end()) unseen.clear();
  return unseen;
}

std::vector<std::uint8_t> either(std::vector<std::uint8_t> a, const std::vector<std::uint8_t>& b) {
  for (std::size_t at = 0; at < a.size(); ++at) a[at] |= b[at];
  return a;
}

/// The codes keep edges and texture, and the smooth fill errs less where few pixels are known.
Planes firstEstimate(const Planes& smooth, const Plane& missing, const PatchCoder& coder) {
  Planes known;
  for (const Plane& plane : smooth) known.emplace_back((missing.array() > 0).select(NAN, plane));
  Planes estimate = coder.rebuild(known, 3).planes;
  for (std::size_t c = 0; c < smooth.size(); ++c) {
    const auto coded = missing.array() > 0 && !estimate[c].array().isNaN();
    estimate[c] = coded.select((estimate[c] + smooth[c]) / 2, smooth[c]);
  }
  return estimate;
}

Planes inpaintTile(const Tile& tile, const Plane& missing, const PatchCoder& coder, Quality quality,
                   RestorationRun& run) {
  constexpr GroupShape kShape{.patchSize = 8, .members = 40, .stride = 6};
  constexpr double kFirstSigma = 21;
  constexpr double kLastSigma = 4;
  // A round moves a pixel only part of its way, so the steps are stretched and given momentum.
  constexpr float kStretch = 1.5F;
  constexpr float kMomentum = 0.5F;
  const int rounds = quality == Quality::kBest ? 12 : 3;
  Planes current = toOpponent(firstEstimate(tile.planes, missing, coder));
  Planes steps(current.size(), Plane::Zero(missing.rows(), missing.cols()));
  Groups groups;
  for (int round = 0; round < rounds; ++round) {
    if (round % 2 == 0) groups = matchPatches(current[0], kShape, &missing);
    const double sigma = kFirstSigma * std::pow(kLastSigma / kFirstSigma, round / (rounds - 1.0));
    const Planes estimate = shrinkGroups(current, current, groups, {sigma, sigma});
    run.reportRound(tile, (round + 1.0) / rounds, current, estimate);
    for (std::size_t c = 0; c < current.size(); ++c) {
      steps[c] = kStretch * (estimate[c] - current[c]).cwiseProduct(missing) + kMomentum * steps[c];
      current[c] += steps[c];
    }
  }
  return fromOpponent(current);
}

}  // namespace

Restored inpaint(Picture picture, const std::vector<std::uint8_t>& mask,
                 const InpaintOptions& options, const Observer<SparseModel>& observer) {
  picture.requireUsable(kRestorationPatchSize, &mask);
  if (std::ranges::find(mask, 0) == mask.end()) {
    throw Error("shape",
                "The mask marks every pixel as missing. It must be 0 where a pixel is known.");
  }
  const std::vector<std::uint8_t> unseen = unseenPixels(picture, mask);
  const Picture given = unseen.empty() ? Picture{} : picture;
  unseen.empty() ? prefill(picture, mask) : prefill(picture, either(mask, unseen));
  RestorationRun run(picture, observer);
  const SparseModel& model = run.learn(picture, std::nullopt, options.seed);
  const PatchCoder coder(model, {.lambda = 0.3 * model.lambda});
  const Mask whole(mask.data(), picture.height, picture.width);
  const auto fill = [&](const Tile& tile) {
    const auto own =
        whole.block(tile.rows.first, tile.cols.first, tile.rows.count, tile.cols.count);
    const Plane missing = (own.array() != 0).cast<float>();
    return missing.maxCoeff() == 0 ? tile.planes
                                   : inpaintTile(tile, missing, coder, options.quality, run);
  };
  processInTiles(picture, run.planeCount(), fill, &mask);
  if (!unseen.empty()) picture.copyFrom(given, unseen);
  return run.finish(std::move(picture));
}

}  // namespace lf

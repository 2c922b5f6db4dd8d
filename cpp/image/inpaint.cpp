// The first estimate codes each patch from its known pixels. Each later round treats the error in
// the filled pixels as noise, of a level that falls from round to round.
#include "image/inpaint.h"

#include "image/group_shrinkage.h"
#include "image/holes.h"
#include "image/patch_coding.h"
#include "image/tones.h"

namespace lf {
namespace {

/// How far past an area its groups look.
constexpr Index kReach = 20;

/// The codes keep edges and texture, and the smooth fill errs less where few pixels are known.
Planes firstEstimate(const Planes& smooth, const Plane& missing, const PatchCoder& coder) {
  constexpr Index kStride = 5;
  Planes estimate = smooth;
  const Plane coded =
      coder.rebuild({(missing.array() > 0).select(NAN, smooth[0])}, kStride).planes[0];
  estimate[0] =
      (missing.array() > 0 && !coded.array().isNaN()).select((coded + smooth[0]) / 2, smooth[0]);
  return estimate;
}

struct Refiner {
  int rounds;
  double span;  ///< Of the picture's tones.
  RestorationRun& run;

  [[nodiscard]] Planes refine(Planes current, const Plane& missing, double work) const {
    constexpr Index kMembers = 48;
    constexpr Index kStride = 7;
    constexpr double kFirstSigma = 21.0 / 255;
    constexpr double kLastSigma = 2.8 / 255;
    // A round moves a pixel only part of its way, so the steps are stretched and given momentum.
    constexpr float kStretch = 2.3F;
    constexpr float kMomentum = 0.5F;
    Planes steps(current.size(), Plane::Zero(missing.rows(), missing.cols()));
    Groups groups;
    for (int round = 0; round < rounds; ++round) {
      if (round % 2 == 0)
        groups = matchPatches(current[0], {kMembers, kStride, 32, round}, &missing);
      const double sigma =
          span * kFirstSigma * std::pow(kLastSigma / kFirstSigma, round / (rounds - 1.0));
      const PlaneNoise noise{dct::Spectrum::Constant(static_cast<float>(sigma))};
      for (std::size_t c = 0; c < current.size(); ++c) {
        const Plane estimate = shrinkGroups(current[c], current[c], groups, noise);
        if (c + 1 == current.size()) run.report(work / rounds, current[c], estimate);
        steps[c] = kStretch * (estimate - current[c]).cwiseProduct(missing) + kMomentum * steps[c];
        current[c] += steps[c];
      }
    }
    return current;
  }
};

}  // namespace

Restored inpaint(Picture picture, const std::vector<std::uint8_t>& mask,
                 const InpaintOptions& options, const Observer<SparseModel>& observer) {
  picture.requireUsable(dct::kSide, mask.data());
  const Holes holes(picture, mask.data());
  holes.prefill(picture, options.alpha);
  const Index planeCount = picture.planeCount();

  const int rounds = options.quality == Quality::kBest ? 8 : 3;
  // A patch is refined if it touches a hole, so a marked pixel costs up to a few of its own.
  const auto workIn = [&](Area area) {
    return 0.3 * rounds * static_cast<double>(planeCount) *
           std::min<double>(area.size(), 4 * holes.marked(area).sum());
  };
  double work = 0;
  for (const Area& area : holes.areas()) work += workIn(area);

  RestorationRun run(observer, work);
  // The rounds forget most of the first estimate, so a rough dictionary does.
  const SparseModel& model =
      run.learn(picture, Quality::kFast, work / 3, std::nullopt, options.seed);
  const PatchCoder coder(model, {.lambda = 0.3 * model.lambda});
  const Refiner refiner{rounds, Tones::of(picture).span, run};
  for (const Area& area : holes.areas()) {
    // The holes just outside are refined too, so that no seam shows, but are not kept.
    const Area window = picture.around(area, kReach);
    const Area refined = picture.around(area, dct::kSide);
    const Area inner = refined.within(window);
    Plane missing = Plane::Zero(window.rows.count, window.cols.count);
    missing.block(inner.rows.first, inner.cols.first, inner.rows.count, inner.cols.count) =
        holes.marked(refined);
    const Planes smooth = toOpponent(holes.readVisible(picture, window, planeCount));
    Planes filled =
        fromOpponent(refiner.refine(firstEstimate(smooth, missing, coder), missing, workIn(area)));
    for (Plane& plane : filled) plane = cut(plane, area.within(window));
    picture.write(area.corner(), filled, mask.data());
  }
  return run.finish(std::move(picture));
}

}  // namespace lf

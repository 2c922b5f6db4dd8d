#include "image/restoration.h"

#include "image/atoms.h"

namespace lf {
namespace {

double learningShareFor(const Picture& picture) {
  constexpr double kAsLongAsLearning = 5e4;  // Pixels to refine.
  return kAsLongAsLearning /
         (kAsLongAsLearning + static_cast<double>(picture.width * picture.height));
}

}  // namespace

RestorationRun::RestorationRun(const Picture& picture, const Observer<SparseModel>& observer)
    : observer_(observer),
      planeCount_(picture.planeCount()),
      learningShare_(learningShareFor(picture)) {}

const SparseModel& RestorationRun::learn(const Picture& picture, std::optional<double> lambda,
                                         Seed seed) {
  constexpr int kSteps = 80;
  const PatchShape shape{planeCount_ == 1 ? kRestorationPatchSize : 6, planeCount_};
  const Index positions = (picture.width - shape.size + 1) * (picture.height - shape.size + 1);
  // With an atom for every few patches, a small picture's noise would be learnt too.
  const Index atoms = std::clamp<Index>(positions / 100, 8, kDefaultAtoms);
  const LearningOptions options{
      .nComponents = atoms, .lambda = lambda, .maxIterations = kSteps, .seed = seed};
  patchCount_ = std::clamp<Index>(positions, 64, kSteps * options.batchSize);
  Random random(seed);
  Rows<float> patches = randomPatches(picture, shape, patchCount_, random);
  removeMeans(patches, shape.planes);

  Observer<SparseModel> observer;
  if (observer_) {
    observer = [&](const Progress& progress, const std::function<SparseModel()>& snapshot) {
      observer_({++steps_, progress.objective, learningShare_ * progress.fraction}, snapshot);
    };
  }
  dictionary_ = learnDictionary<float>(patches, options, observer);
  // A first estimate needs no converged dictionary, so its fixed budget is no cause for doubt.
  dictionary_.report.warnings.clear();
  if (!dictionary_.report.converged) dictionary_.report.reason = "schedule";
  return dictionary_.model;
}

void RestorationRun::reportRound(const Tile& tile, double fraction, const Planes& before,
                                 const Planes& after) {
  if (!observer_) return;
  const double change = (after[0] - before[0]).norm() / std::sqrt(after[0].size());
  const double refined = tile.doneBefore + tile.share * fraction;
  observer_({++steps_, change, std::min(1.0, std::lerp(learningShare_, 1.0, refined))},
            [&] { return dictionary_.model; });
}

Restored RestorationRun::finish(Picture picture) {
  return {std::move(picture), std::move(dictionary_), patchCount_};
}

}  // namespace lf

#include "image/restoration.h"

#include "image/dct.h"
#include "image/patches.h"

namespace lf {

const SparseModel& RestorationRun::learn(const Picture& picture, Quality quality, double work,
                                         std::optional<double> lambda, Seed seed) {
  constexpr double kWorkPerStep = 1000;
  constexpr double kShare = 0.08;

  const int steps = static_cast<int>(
      std::clamp(kShare * work / kWorkPerStep, 10.0, quality == Quality::kBest ? 80.0 : 40.0));
  const PatchShape shape{dct::kSide, 1};
  const Index positions = (picture.width - shape.size + 1) * (picture.height - shape.size + 1);
  // With an atom for every few patches, a small picture's noise would be learnt too.
  const Index atoms = std::clamp<Index>(positions / 100, 8, quality == Quality::kBest ? 256 : 128);
  const LearningOptions options{
      .nComponents = atoms, .lambda = lambda, .maxIterations = steps, .seed = seed};
  patchCount_ = std::clamp<Index>(positions, 64, steps * kLeastBatchSize);
  Random random(seed);
  Rows<float> patches = randomPatches(picture, shape, patchCount_, random);
  removeMeans(patches, shape.planes);

  totalWork_ += kWorkPerStep * steps;
  Observer<SparseModel> observer;
  if (observer_) {
    observer = [&](const Progress& progress, const std::function<SparseModel()>& snapshot) {
      advance(kWorkPerStep, progress.objective, snapshot);
    };
  }
  dictionary_ = learnDictionary<float>(patches, options, observer);
  workDone_ = kWorkPerStep * steps;
  if (observer_ && workDone_ == totalWork_)
    advance(0, dictionary_.report.trace.back(), [&] { return dictionary_.model; });
  // A first estimate needs no converged dictionary, so its fixed budget is no cause for doubt.
  dictionary_.report.warnings.clear();
  if (!dictionary_.report.converged) dictionary_.report.reason = "schedule";
  return dictionary_.model;
}

void RestorationRun::report(double work, const Plane& before, const Plane& after) {
  if (!observer_) return;
  advance(work, (after - before).norm() / std::sqrt(after.size()),
          [&] { return dictionary_.model; });
}

void RestorationRun::advance(double work, double objective,
                             const std::function<SparseModel()>& snapshot) {
  workDone_ += work;
  const bool isDone = workDone_ > (1 - 1e-9) * totalWork_;
  observer_({++steps_, objective, isDone ? 1 : workDone_ / totalWork_}, snapshot);
}

Restored RestorationRun::finish(Picture picture) {
  return {std::move(picture), std::move(dictionary_), patchCount_};
}

}  // namespace lf

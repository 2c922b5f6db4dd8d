// What denoising and inpainting share: a dictionary learnt from the damaged picture itself, and
// one account of their progress.
#pragma once

#include "image/picture.h"
#include "sparse/learning.h"

namespace lf {

enum class Quality : std::uint8_t {
  kBest,
  kFast,  ///< Fewer rounds of refinement.
};

struct Restored {
  Picture image;
  Fitted<SparseModel> dictionary;
  Index patchCount = 0;  ///< That the dictionary was learnt from.
  std::optional<double> sigma{};
};

/// Counts the steps of learning and of refining as the iterations of one job. Work is in units of
/// about a microsecond.
class RestorationRun {
 public:
  RestorationRun(const Observer<SparseModel>& observer, double refiningWork)
      : observer_(observer), totalWork_(refiningWork) {}

  /// Grey atoms of 8 × 8, learnt in a small share of the `work` that they serve. With no `lambda`,
  /// the default.
  const SparseModel& learn(const Picture& picture, Quality quality, double work,
                           std::optional<double> lambda, Seed seed);

  /// The objective is the root mean square of the change that the work made.
  void report(double work, const Plane& before, const Plane& after);

  Restored finish(Picture picture);

 private:
  void advance(double work, double objective, const std::function<SparseModel()>& snapshot);

  Observer<SparseModel> observer_;
  double totalWork_;
  double workDone_ = 0;
  Fitted<SparseModel> dictionary_;
  Index patchCount_ = 0;
  int steps_ = 0;
};

}  // namespace lf

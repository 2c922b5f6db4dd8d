// What denoising and inpainting share: a dictionary learnt from the damaged picture itself gives a
// first estimate, and groups of similar patches refine it, tile by tile.
#pragma once

#include "image/tiles.h"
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

inline constexpr Index kRestorationPatchSize = 8;

/// Counts the steps of learning and of refining as the iterations of one job.
class RestorationRun {
 public:
  RestorationRun(const Picture& picture, const Observer<SparseModel>& observer);

  /// With no `lambda`, the default.
  const SparseModel& learn(const Picture& picture, std::optional<double> lambda, Seed seed);

  /// Reports that `fraction` of a tile is done, with the root mean square of the latest change.
  void reportRound(const Tile& tile, double fraction, const Planes& before, const Planes& after);

  [[nodiscard]] Index planeCount() const { return planeCount_; }
  Restored finish(Picture picture);

 private:
  Observer<SparseModel> observer_;
  Index planeCount_;
  double learningShare_;
  Fitted<SparseModel> dictionary_;
  Index patchCount_ = 0;
  int steps_ = 0;
};

}  // namespace lf

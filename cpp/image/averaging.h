// The mean of overlapping estimates of patches.
#pragma once

#include "image/patches.h"

namespace lf {

/// Sums for a band of a tile's rows.
class PatchSums {
 public:
  PatchSums(Range rows, Index cols, Index planes);

  /// One patch per row. A patch with one plane goes to `plane`, and counts if that is the first.
  void add(const Rows<float>& patches, const std::vector<Corner>& corners, PatchShape shape,
           Index plane = 0);
  void add(const PatchSums& band);

  /// A pixel that no patch covered keeps its value in `fallback`.
  [[nodiscard]] Planes mean(const Planes& fallback) const;

 private:
  Range rows_;
  Planes sums_;
  Plane starts_;  // How many patches have their corner at each pixel.
  Index patchSize_ = 1;
};

/// Calls estimate(sums, i) for each of the rows `ys` of a grid, whose patches lie within `reach`
/// rows of it, and averages them.
Planes averagePatches(const Planes& fallback, const Indices& ys, Index reach,
                      const std::function<void(PatchSums&, Index)>& estimate);

}  // namespace lf

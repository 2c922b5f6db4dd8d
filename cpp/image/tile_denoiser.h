// Denoising one tile, once its noise is known.
#pragma once

#include "image/assumed_noise.h"
#include "image/matching.h"
#include "image/patch_shrinkage.h"
#include "image/restoration.h"

namespace lf {

/// How densely patches are taken, and how often the groups are coded again.
struct Effort {
  Index atomStride;
  Index colourStride;
  Index groupStride;
  int rounds;  ///< With large groups, at full size.

  static Effort of(Quality quality, Index planeCount);

  /// What a tile reports to the run in all, for each pixel.
  [[nodiscard]] double workPerPixel(Index planeCount) const;
};

class TileDenoiser {
 public:
  TileDenoiser(const AssumedNoise& noise, const Effort& effort, const SparseModel& atoms,
               RestorationRun& run);

  /// Of opponent planes, at a level of the pyramid.
  [[nodiscard]] Planes denoise(const Planes& noisy, Index level = 0) const;

 private:
  /// Both leave the groups that they used in `groups`.
  [[nodiscard]] Plane denoiseBrightness(const Plane& noisy, const PlaneNoise& noise, Index level,
                                        Groups& groups) const;
  [[nodiscard]] Plane refineInRounds(Plane noisy, Plane guide, const PlaneNoise& noise,
                                     Groups& groups) const;

  AssumedNoise noise_;
  Effort effort_;
  AtomDenoiser atoms_;
  RestorationRun* run_;
};

}  // namespace lf

// Denoising one tile, once its noise is known.
#pragma once

#include "image/matching.h"
#include "image/noise_model.h"
#include "image/patch_shrinkage.h"
#include "image/restoration.h"

namespace lf {

class TileDenoiser {
 public:
  /// `strength` is a factor on the noise's deviation.
  TileDenoiser(const NoiseModel& noise, double strength, Quality quality, const SparseModel& atoms,
               RestorationRun& run);

  /// Of opponent planes.
  [[nodiscard]] Planes denoise(const Planes& noisy) const { return denoiseLevel(noisy, 0); }

  /// What `denoise` reports to the run in all, for each pixel.
  static double workPerPixel(Quality quality, Index planeCount);

 private:
  struct Matches {
    Groups small;
    Groups large;  ///< For the best quality, at full size.
  };

  [[nodiscard]] Planes denoiseLevel(const Planes& noisy, Index level) const;
  [[nodiscard]] Plane denoiseBrightness(const Plane& noisy, const PlaneNoise& noise, Index level,
                                        Matches& matches) const;
  [[nodiscard]] Plane refineBrightness(Plane noisy, Plane guide, const PlaneNoise& noise,
                                       Groups& groups) const;
  [[nodiscard]] Plane denoiseColour(const Plane& noisy, const PlaneNoise& noise,
                                    const Matches& matches) const;
  [[nodiscard]] dct::Spectrum deviations(Index plane, Index level) const;
  [[nodiscard]] Plane busyFactors(const Plane& brightness, Index level) const;

  const NoiseModel* noise_;
  float strength_;
  Quality quality_;
  AtomDenoiser atoms_;
  RestorationRun* run_;
};

}  // namespace lf

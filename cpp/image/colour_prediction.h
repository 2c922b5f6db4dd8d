// Where a surface has one hue, its detail in colour is a multiple of its detail in brightness,
// which is far easier to tell from noise. That part need not be denoised again.
#pragma once

#include "image/picture.h"

namespace lf {

/// Regresses a colour plane on the denoised brightness, locally and in two bands of frequency: a
/// JPEG has kept colour in the coarser one alone.
class ColourPredictor {
 public:
  explicit ColourPredictor(const Plane& brightness);

  /// `noiseVariance` sets the ridge, below which detail predicts nothing.
  [[nodiscard]] Plane predict(const Plane& colour, float noiseVariance) const;

 private:
  Planes details_;
  Planes powers_;  // Their local mean squares, at a quarter of the size.
};

}  // namespace lf

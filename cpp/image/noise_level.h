// The strength of white Gaussian noise in a picture, and what clipping to 0–255 does to it.
#pragma once

#include "image/picture.h"

namespace lf {

struct NoiseLevel {
  double sigma;  ///< In each colour, before any clipping.
  bool clipped;
};

/// Estimates sigma unless it is given.
NoiseLevel measureNoise(const Picture& picture, Index planeCount, std::optional<double> sigma);

/// Clipping pulls the mean of dark and bright pixels inwards. This maps those means back.
void undoClipping(Planes& denoised, double sigma);

}  // namespace lf

// The noise in one plane of a tile. Dividing a patch's spectrum by it leaves white noise of
// variance 1.
#pragma once

#include "image/dct.h"
#include "image/picture.h"

namespace lf {

struct PlaneNoise {
  dct::Spectrum deviations;
  const Plane* factors = nullptr;  ///< On those, from place to place, at a quarter of the size.

  [[nodiscard]] float factorAt(Corner patch) const {
    return factors == nullptr ? 1 : (*factors)(patch.y / 4 + 1, patch.x / 4 + 1);
  }
  [[nodiscard]] PlaneNoise times(float scale) const { return {scale * deviations, factors}; }
};

}  // namespace lf

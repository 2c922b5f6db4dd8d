// The weighted mean of overlapping estimates of 8 × 8 patches.
#pragma once

#include "image/dct.h"
#include "image/picture.h"

namespace lf {

class Votes {
 public:
  /// A pixel that no patch covers keeps its value in `fallback`.
  explicit Votes(const Plane& fallback);

  void add(Corner corner, const float* patch, float weight);
  Plane means() &&;

 private:
  const Plane* fallback_;
  Eigen::Array<float, dct::kSide, 1> taper_;  // An estimate is worst at its rim.
  Eigen::Array<float, dct::kSide, dct::kSide> window_;
  Plane sums_;
  Plane weights_;  // Of the patches, at their corners, below kSide − 1 rows of zeros.
};

}  // namespace lf

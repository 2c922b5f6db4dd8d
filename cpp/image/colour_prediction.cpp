#include "image/colour_prediction.h"

#include "image/pyramid.h"

namespace lf {
namespace {

constexpr float kRidge = 0.35F;
constexpr float kPixelsInMean = 114;

Planes detailBands(const Plane& plane) {
  Plane fine = plane - enlarged(blurred(halved(plane), 2), plane);
  Plane middle = blurred(fine);
  fine -= middle;
  Planes bands(2);
  bands[0] = std::move(fine);
  bands[1] = std::move(middle);
  return bands;
}

/// Over about 12 × 12 pixels.
Plane localMean(const Plane& plane) { return blurred(halved(halved(plane))); }

}  // namespace

ColourPredictor::ColourPredictor(const Plane& brightness) : details_(detailBands(brightness)) {
  for (const Plane& detail : details_) powers_.push_back(localMean(detail.cwiseAbs2()));
}

Plane ColourPredictor::predict(const Plane& colour, float noiseVariance) const {
  Planes bands = detailBands(colour);
  const Plane halfSize((colour.rows() + 1) / 2, (colour.cols() + 1) / 2);
  for (std::size_t b = 0; b < bands.size(); ++b) {
    bands[b].array() *= details_[b].array();
    // A slope shrinks to zero unless it stands clear of its own error, which would be a fringe.
    const Plane products = localMean(bands[b]);
    const auto covariance = products.array();
    const auto power = powers_[b].array() + kRidge * noiseVariance;
    const auto doubt = 3 * noiseVariance / kPixelsInMean * power / covariance.square();
    const Plane slopes = (doubt < 1).select((1 - doubt) * covariance / power, 0);
    bands[b] = enlarged(enlarged(slopes, halfSize), colour);
  }
  return bands[0].cwiseProduct(details_[0]) + bands[1].cwiseProduct(details_[1]);
}

}  // namespace lf

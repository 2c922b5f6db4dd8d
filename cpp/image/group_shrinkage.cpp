// No eigenvectors are needed. With the centred patches as the rows of Y and those of the guide as
// X, the result is Y − c (X Xᵀ + c I)⁻¹ Y, where c is about the noise's energy in a patch
// (Herbreteau and Kervrann's NL-Ridge, 2022).
#include "image/group_shrinkage.h"

#include "image/averaging.h"
#include "linalg/products.h"
#include "linalg/small_inverse.h"

namespace lf {
namespace {

constexpr float kRidge = 0.68F;
/// A group with less variance than this share of the ridge becomes its mean, at no cost.
constexpr float kFlat = 0.3F;

class Shrinker {
 public:
  Shrinker(PatchShape shape, double sigma)
      : shape_(shape), variance_(static_cast<float>(square(sigma))) {}

  const Rows<float>& shrink(const Plane& noisy, const Plane& guide,
                            const std::vector<Corner>& group) {
    const Index n = std::ssize(group);
    const Index d = shape_.length();
    if (&guide != &noisy) gatherCentred(centredGuide_, guide, group);
    gatherCentred(patches_, noisy, group);
    const Rows<float>& x = &guide == &noisy ? patches_ : centredGuide_;

    result_.resize(n, d);
    result_.rowwise() = mean_;
    // The ridge must stand clear of float's rounding.
    const float energy = x.squaredNorm();
    const float ridge = std::max(kRidge * static_cast<float>(d) * variance_, 2e-5F * energy);
    if (energy <= kFlat * ridge) return result_;

    weights_.setZero(roundUp(n, 4), roundUp(n, 4));
    addRowProducts<float>(weights_.topLeftCorner(n, n), x, x, Part::kLower);
    mirrorLower(weights_);
    weights_.diagonal().array() += ridge;
    invertInPlace(weights_.data(), n, weights_.cols());
    weights_ *= -ridge;
    weights_.diagonal().array() += 1;
    addProduct<float>(result_, weights_.topLeftCorner(n, n), patches_);
    return result_;
  }

 private:
  /// Leaves the patches' mean in `mean_`.
  void gatherCentred(Rows<float>& patches, const Plane& plane, const std::vector<Corner>& group) {
    const Index d = shape_.length();
    patches.resize(std::ssize(group), d);
    mean_.setZero(d);
    const float share = 1 / static_cast<float>(patches.rows());
    for (Index i = 0; i < patches.rows(); ++i) {
      shape_.copy(patches.row(i).data(), {&plane, 1}, group[i]);
      simd::addScaled(mean_.data(), share, patches.row(i).data(), d);
    }
    for (Index i = 0; i < patches.rows(); ++i)
      simd::addScaled(patches.row(i).data(), -1.0F, mean_.data(), d);
  }

  PatchShape shape_;
  float variance_;
  Row<float> mean_;
  Rows<float> patches_;
  Rows<float> centredGuide_;
  Rows<float> weights_;
  Rows<float> result_;
};

}  // namespace

Planes shrinkGroups(const Planes& noisy, const Planes& guide, const Groups& groups,
                    NoiseByPlane sigma) {
  const PatchShape shape{groups.patchSize, 1};
  return averagePatches(guide, groups.ys, Groups::kReach, [&](PatchSums& sums, Index i) {
    Shrinker brightness(shape, sigma.brightness);
    Shrinker colour(shape, sigma.colour);
    for (const std::vector<Corner>& group : groups.byRow[i]) {
      for (Index c = 0; c < std::ssize(noisy); ++c) {
        Shrinker& shrinker = c == 0 ? brightness : colour;
        sums.add(shrinker.shrink(noisy[c], guide[c], group), group, shape, c);
      }
    }
  });
}

}  // namespace lf

// No eigenvectors are needed. With the centred patches as the rows of Y, and those of the guide as
// X, the result is Y − c (X Xᵀ + c I)⁻¹ Y, where c is about the noise's energy in a
// patch (Herbreteau and Kervrann's NL-Ridge, 2022).
#include "image/group_shrinkage.h"

#include "image/ridge_solve.h"
#include "image/votes.h"
#include "linalg/products.h"

namespace lf {
namespace {

using dct::kLength;
using dct::kSide;
using simd::Floats;
using simd::load;
using simd::store;
using Patch = std::array<Floats, kLength / 4>;

/// Under the noise's whole energy, since the guide has lost some of the signal's.
constexpr float kRidge = 43;
/// A group with less variance than this share of the ridge becomes its mean, at no cost.
constexpr float kFlat = 0.7F;
/// Likewise under the noise in the mean, since the guide is sparser than the signal.
constexpr float kMeanNoise = 0.15F;

float* entries(Patch& patch) { return reinterpret_cast<float*>(patch.data()); }

/// The rows' mean, where row(i) points to a patch whose own rows lie `stride` apart.
[[gnu::always_inline]] inline Patch meanOf(Index count, Index stride, const auto& row) {
  Patch mean;
  for (Index half = 0; half < 2; ++half) {
    std::array<Floats, 8> sums{};
    for (Index i = 0; i < count; ++i) {
      const float* from = row(i) + 4 * half * stride;
#pragma GCC unroll 8
      for (Index k = 0; k < 8; ++k) sums[k] += load(from + k / 2 * stride + k % 2 * 4);
    }
#pragma GCC unroll 8
    for (Index k = 0; k < 8; ++k) mean[8 * half + k] = sums[k] * (1 / static_cast<float>(count));
  }
  return mean;
}

/// to = from − mean. Gives its squared norm.
[[gnu::always_inline]] inline float centre(float* to, const float* from, Index stride,
                                           const Patch& mean) {
  std::array<Floats, 2> energy{};
#pragma GCC unroll 16
  for (Index k = 0; k < kLength / 4; ++k) {
    const Floats centred = load(from + k / 2 * stride + k % 2 * 4) - mean[k];
    energy[k % 2] = simd::madd(centred, centred, energy[k % 2]);
    store(to + 4 * k, centred);
  }
  return simd::sum(energy[0] + energy[1]);
}

class Shrinker {
 public:
  Shrinker(const PlaneNoise& noise, Index members)
      : noise_(&noise),
        unit_(std::sqrt(dct::meanIn(dct::band(1, 6), noise.deviations.square()))),
        whitening_(unit_ / noise.deviations),

        x_(members, kLength),
        energies_(members),
        system_(members, members + kLength) {}

  void shrink(Votes& votes, const Plane& noisy, const Plane& guide, const Corner* group) {
    const Index n = x_.rows();
    const Index stride = noisy.cols();
    const auto patch = [&](Index i) { return &noisy(group[i].y, group[i].x); };
    gatherGuide(guide, group);
    const float variance = square(noise_->factorAt(group[0]) * unit_);
    const float energy = energies_.sum();
    // The ridge must stand clear of float's rounding.
    const float ridge = std::max(kRidge * variance, 2e-5F * energy);
    const bool isFlat = energy <= kFlat * ridge;
    const Patch mean = meanOf(n, stride, patch);
    const Patch cleanMean = shrinkMean(mean, variance);
    if (!isFlat) {
      for (Index i = 0; i < n; ++i) centre(&system_(i, n), patch(i), stride, mean);
      solve(ridge);
    }
    const Floats minusRidge = simd::splat(-ridge);
    Patch estimate = cleanMean;
    for (Index i = 0; i < n; ++i) {
      if (!isFlat) {
        const float* solved = &system_(i, n);
        const float* own = patch(i);
#pragma GCC unroll 16
        for (Index k = 0; k < kLength / 4; ++k) {
          const Floats moved = load(own + k / 2 * stride + k % 2 * 4) + (cleanMean[k] - mean[k]);
          estimate[k] = simd::madd(minusRidge, load(solved + 4 * k), moved);
        }
      }
      // A patch far from its group's mean keeps more of its own noise.
      votes.add(group[i], entries(estimate), 1 / (2 + std::sqrt(energies_[i] / variance)));
    }
  }

 private:
  /// Fills X, its rows' energies, and the whitened spectrum of their mean.
  void gatherGuide(const Plane& guide, const Corner* group) {
    const auto patch = [&](Index i) { return &guide(group[i].y, group[i].x); };
    guideMean_ = meanOf(x_.rows(), guide.cols(), patch);
    for (Index i = 0; i < x_.rows(); ++i)
      energies_[i] = centre(&x_(i, 0), patch(i), guide.cols(), guideMean_);
    dct::forward(entries(guideMean_), entries(guideMean_), kSide, whitening_, 1);
  }

  /// Wiener's filter on the cosines of the group's mean, in which some noise is left.
  [[nodiscard]] Patch shrinkMean(Patch mean, float variance) const {
    const Floats left = simd::splat(kMeanNoise * variance / static_cast<float>(x_.rows()));
    dct::forward(entries(mean), entries(mean), kSide, whitening_, 1);
    const float level = mean[0][0];
#pragma GCC unroll 16
    for (Index k = 0; k < kLength / 4; ++k)
      mean[k] *= 1 - left / (guideMean_[k] * guideMean_[k] + left);
    mean[0][0] = level;
    dct::inverse(entries(mean), entries(mean), noise_->deviations, 1 / unit_);
    return mean;
  }

  /// [· | Y] becomes [· | (X Xᵀ + ridge I)⁻¹ Y].
  void solve(float ridge) {
    const Index n = x_.rows();
    system_.leftCols(n).setZero();
    addRowProducts<float>(system_.leftCols(n), x_, x_, Part::kLower);
    float* const gram = system_.data();
    const Index width = system_.cols();
    for (Index i = 0; i < n; ++i) {
      gram[i * width + i] += ridge;
      for (Index j = 0; j < i; ++j) gram[j * width + i] = gram[i * width + j];
    }
    solveInPlace(system_);
  }

  const PlaneNoise* noise_;
  float unit_;  // The deviation over all but the finest frequencies, where no guide varies.
  dct::Spectrum whitening_;

  Rows<float> x_;
  Patch guideMean_{};
  Row<float> energies_;
  Rows<float> system_;
};

}  // namespace

Plane shrinkGroups(const Plane& noisy, const Plane& guide, const Groups& groups,
                   const PlaneNoise& noise) {
  Votes votes(guide);
  groups.patches.forEachApart([&](const Corners& members) {
    Shrinker shrinker(noise, groups.members);
    for (std::size_t first = 0; first < members.size(); first += groups.members)
      shrinker.shrink(votes, noisy, guide, &members[first]);
  });
  return std::move(votes).means();
}

}  // namespace lf

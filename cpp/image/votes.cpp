#include "image/votes.h"

#include <numbers>

namespace lf {
namespace {

using dct::kSide;

/// to[i] = Σⱼ taperⱼ from[i − j stride], for `count` entries and up to 3 more.
void spread(float* to, const float* from, Index stride, Index count, const float* taper) {
  for (Index i = 0; i < count; i += 4) {
    simd::Floats sum{};
#pragma GCC unroll 8
    for (Index j = 0; j < kSide; ++j)
      sum = simd::madd(simd::splat(taper[j]), simd::load(from + i - j * stride), sum);
    simd::store(to + i, sum);
  }
}

}  // namespace

Votes::Votes(const Plane& fallback)
    : fallback_(&fallback),
      sums_(Plane::Zero(fallback.rows(), fallback.cols())),
      weights_(Plane::Zero(kSide + fallback.rows(), fallback.cols())) {
  for (Index i = 0; i < kSide; ++i)
    taper_[i] =
        static_cast<float>(1 + std::sin((static_cast<double>(i) + 0.5) * std::numbers::pi / kSide));
  for (Index i = 0; i < kSide; ++i) window_.col(i) = taper_[i] * taper_;
}

void Votes::add(Corner corner, const float* patch, float weight) {
  const Index stride = sums_.cols();
  float* const first = &sums_(corner.y, corner.x);
#pragma GCC unroll 16
  for (Index k = 0; k < dct::kLength; k += 4) {
    float* to = first + k / kSide * stride + k % kSide;
    simd::store(to, simd::madd(simd::load(patch + k), simd::load(window_.data() + k) * weight,
                               simd::load(to)));
  }
  weights_(kSide - 1 + corner.y, corner.x) += weight;
}

Plane Votes::means() && {
  const Index width = sums_.cols();
  forEachBlock(Blocks::ofRows(sums_.rows(), width), [&](Range rows) {
    Row<float> down = Row<float>::Zero(kSide + width + 4);
    Row<float> totals(width + 4);
    for (Index y = rows.first; y < rows.end(); ++y) {
      spread(&down[kSide], &weights_(kSide - 1 + y, 0), width, width, taper_.data());
      spread(totals.data(), &down[kSide], 1, width, taper_.data());
      float* sums = &sums_(y, 0);
      const float* fallback = &(*fallback_)(y, 0);
      Index x = 0;
      for (; x + 4 <= width; x += 4) {
        const simd::Floats total = simd::load(&totals[x]);
        simd::store(sums + x, total > 0 ? simd::load(sums + x) / total : simd::load(fallback + x));
      }
      for (; x < width; ++x) sums[x] = totals[x] > 0 ? sums[x] / totals[x] : fallback[x];
    }
  });
  return std::move(sums_);
}

}  // namespace lf

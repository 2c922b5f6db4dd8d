// The orthonormal cosine transform of an 8 × 8 patch. Its atoms make a camera's noise nearly
// uncorrelated, so one variance for each of them describes that noise.
#pragma once

#include <array>

#include "linalg/simd.h"

namespace lf::dct {

inline constexpr Index kSide = 8;
inline constexpr Index kLength = kSide * kSide;

/// One number for each frequency: entry 8 u + v has u half-waves across and v down.
using Spectrum = Eigen::Array<float, 1, kLength>;

/// spectrum = scale · factors ∘ DCT(patch), where the patch's rows lie `stride` apart.
void forward(float* spectrum, const float* patch, Index stride, const Spectrum& factors,
             float scale);

/// patch = DCT⁻¹(scale · factors ∘ spectrum), in consecutive rows. The two may be one array.
void inverse(float* patch, const float* spectrum, const Spectrum& factors, float scale);

/// The distance of a frequency from zero, rounded: from 0 to 10.
inline Index ringOf(Index k) {
  return std::lround(std::sqrt(square(k / kSide) + square(k % kSide)));
}

/// 1 for the frequencies in these rings, and 0 for the others.
Spectrum band(Index firstRing, Index lastRing);

inline float meanIn(const Spectrum& band, const Spectrum& values) {
  return (band * values).sum() / band.sum();
}

}  // namespace lf::dct

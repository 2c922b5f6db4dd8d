// The measures of non-Gaussianity, G, with their derivatives g and g′.
#pragma once

#include "runtime/types.h"

namespace lf {

enum class Contrast : std::uint8_t {
  kLogcosh,   ///< G = log cosh y
  kExp,       ///< G = 1 − exp(−y² / 2)
  kKurtosis,  ///< G = y⁴ / 4
};

/// E[G] for a standard normal variable.
double gaussianContrast(Contrast contrast);

/// An estimate of the negentropy, in nats, from a unit-variance source's E[log cosh y].
double negentropy(double meanLogcosh);

struct ContrastSums {
  double value;   ///< Σ G(y)
  double slope;   ///< Σ g′(y)
  double fourth;  ///< Σ y⁴
};

inline constexpr Index kContrastPadding = 4;
inline constexpr Index kLongestContrastRun = 400;

/// Replaces y by g(y), and writes g′(y) to `slopes`. Both have room for `count` rounded up to a
/// multiple of kContrastPadding, and `count` is at most kLongestContrastRun.
template <class T>
ContrastSums applyContrast(Contrast contrast, T* y, T* slopes, Index count);

}  // namespace lf

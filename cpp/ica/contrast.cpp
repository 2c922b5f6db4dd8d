#include "ica/contrast.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "linalg/simd.h"

namespace lf {
namespace {

using simd::madd;
using simd::Pack;

/// 2ᵗ for t ≤ 0, as 2ⁿ times a Taylor series in the fraction t − n.
template <class T>
class PowerOfTwo {
 public:
  PowerOfTwo() {
    for (std::size_t i = 0; i < kTerms; ++i) series_[i] = simd::constant(kSeries[i]);
  }

  Pack<T> operator()(Pack<T> t) const {
    t = simd::max(t, least_);
    const Pack<T> shifted = t + rounder_;  // Its lowest bits now hold n plus the exponent's bias.
    const Pack<T> fraction = t - (shifted - rounder_);
    // The even and the odd terms apart, which halves the chain of dependent steps.
    const Pack<T> squared = fraction * fraction;
    Pack<T> even = series_[kTerms - 1];
    Pack<T> odd = series_[kTerms - 2];
#pragma GCC unroll 6
    for (std::size_t i = 3; i <= kTerms; i += 2) {
      even = madd(even, squared, series_[kTerms - i]);
      if (i < kTerms) odd = madd(odd, squared, series_[kTerms - i - 1]);
    }
    const Pack<T> sum = madd(odd, fraction, even);
    return sum * std::bit_cast<Pack<T>>(std::bit_cast<simd::Bits<T>>(shifted) << kMantissaBits);
  }

 private:
  static constexpr int kMantissaBits = std::numeric_limits<T>::digits - 1;
  static constexpr std::size_t kTerms = std::is_same_v<T, float> ? 7 : 11;
  static constexpr std::array<T, kTerms> kSeries = [] {
    std::array<T, kTerms> series{};
    double term = 1;
    for (std::size_t i = 0; i < kTerms; ++i) {
      series[i] = static_cast<T>(term);
      term *= std::numbers::ln2 / static_cast<double>(i + 1);
    }
    return series;
  }();

  std::array<Pack<T>, kTerms> series_{};
  Pack<T> least_ = simd::constant(T(-60));
  Pack<T> rounder_ = simd::constant(T(1.5) * T(1ULL << unsigned{kMantissaBits}) +
                                    T(std::numeric_limits<T>::max_exponent - 1));
};

template <class T>
struct Derivatives {
  Pack<T> first;
  Pack<T> second;
};

/// Runs `evaluate` on y, y² and what `slopes` held. The caller sums G, which each contrast does in
/// its own way.
template <class T, class Evaluate>
ContrastSums run(T* y, T* slopes, Index padded, const Evaluate& evaluate) {
  Pack<T> slope{};
  Pack<T> fourth{};
  for (Index i = 0; i < padded; i += simd::kLanes<T>) {
    const Pack<T> value = simd::load(y + i);
    const Pack<T> squared = value * value;
    const Derivatives<T> g = evaluate(value, squared, simd::load(slopes + i));
    simd::store(y + i, g.first);
    simd::store(slopes + i, g.second);
    slope += g.second;
    fourth = madd(squared, squared, fourth);
  }
  return {0, simd::sum(slope), simd::sum(fourth)};
}

// With e = exp(−2|y|): log cosh y = |y| + log(1 + e) − log 2, and tanh |y| = 2 / (1 + e) − 1.
// The factors 1 + e lie in (1, 2], so a whole run is multiplied up and needs one logarithm.
template <class T>
ContrastSums logcosh(T* y, T* slopes, Index padded) {
  const PowerOfTwo<T> power;
  const Pack<T> rate = simd::constant(T(-2 * std::numbers::log2e));
  const Pack<T> one = simd::constant(T(1));
  const Pack<T> two = simd::constant(T(2));
  const auto signBit = std::bit_cast<simd::Bits<T>>(simd::constant(T(-0.0)));
  // Two short loops overlap their passes better than one long one. `slopes` carries 1 + e across.
  Pack<T> magnitudes{};
  for (Index i = 0; i < padded; i += simd::kLanes<T>) {
    const auto bits = std::bit_cast<simd::Bits<T>>(simd::load(y + i));
    const auto magnitude = std::bit_cast<Pack<T>>(bits & ~signBit);
    magnitudes += magnitude;
    simd::store(slopes + i, one + power(rate * magnitude));
  }
  Pack<T> factors = one;
  ContrastSums sums = run(y, slopes, padded, [&](Pack<T> value, Pack<T>, Pack<T> factor) {
    const auto signs = std::bit_cast<simd::Bits<T>>(value) & signBit;
    const Pack<T> tanh = two / factor - one;
    factors *= factor;
    return Derivatives<T>{simd::flipSigns<T>(tanh, signs), one - tanh * tanh};
  });
  double whole = 1;
  for (Index lane = 0; lane < simd::kLanes<T>; ++lane) whole *= factors[lane];
  sums.value = simd::sum(magnitudes) + std::log(std::ldexp(whole, -static_cast<int>(padded)));
  return sums;
}

template <class T>
ContrastSums bell(T* y, T* slopes, Index padded) {
  const PowerOfTwo<T> power;
  const Pack<T> rate = simd::constant(T(-std::numbers::log2e / 2));
  Pack<T> total{};
  ContrastSums sums = run(y, slopes, padded, [&](Pack<T> value, Pack<T> squared, Pack<T>) {
    const Pack<T> height = power(rate * squared);
    total += height;
    return Derivatives<T>{value * height, height - squared * height};
  });
  sums.value = static_cast<double>(padded) - simd::sum(total);
  return sums;
}

template <class T>
ContrastSums quartic(T* y, T* slopes, Index padded) {
  ContrastSums sums = run(y, slopes, padded, [](Pack<T> value, Pack<T> squared, Pack<T>) {
    return Derivatives<T>{value * squared, squared + squared + squared};
  });
  sums.value = sums.fourth / 4;
  return sums;
}

}  // namespace

double gaussianContrast(Contrast contrast) {
  if (contrast == Contrast::kLogcosh) return 0.37456720749143807;
  return contrast == Contrast::kExp ? 1 - 1 / std::numbers::sqrt2 : 0.75;
}

// Hyvärinen 1998: half the squared excess of G, in units of the spread that G has for a standard
// normal variable once y² is regressed out.
double negentropy(double meanLogcosh) {
  constexpr double kResidualVariance = 0.0063278;
  return square(meanLogcosh - gaussianContrast(Contrast::kLogcosh)) / (2 * kResidualVariance);
}

template <class T>
ContrastSums applyContrast(Contrast contrast, T* y, T* slopes, Index count) {
  const Index padded = roundUp(count, kContrastPadding);
  if (count < padded) std::fill(y + count, y + padded, T(0));
  if (contrast == Contrast::kKurtosis) return quartic(y, slopes, padded);
  ContrastSums sums =
      contrast == Contrast::kLogcosh ? logcosh(y, slopes, padded) : bell(y, slopes, padded);
  sums.slope -= static_cast<double>(padded - count);  // G(0) = 0, but g′(0) = 1.
  return sums;
}

template ContrastSums applyContrast(Contrast, float*, float*, Index);
template ContrastSums applyContrast(Contrast, double*, double*, Index);

}  // namespace lf

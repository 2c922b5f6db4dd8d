// Four columns at a time, then a transposition, then the same again.
#include "image/dct.h"

#include <numbers>

namespace lf::dct {
namespace {

using simd::Floats;
using simd::load;
using simd::madd;
using Columns = std::array<Floats, kSide>;

/// cos(k π / 16) / 2. It is not const, since V8 rebuilds a literal vector on every use, where this
/// is one load.
[[gnu::used]] Columns cosines = [] {
  Columns table;
  for (Index k = 0; k < kSide; ++k) {
    table[k] = simd::splat(
        static_cast<float>(std::cos(static_cast<double>(k) * std::numbers::pi / 16) / 2));
  }
  return table;
}();

/// The odd frequencies from the differences of mirrored samples. The matrix is its own transpose.
[[gnu::always_inline]] inline std::array<Floats, 4> oddHalf(Floats a, Floats b, Floats c,
                                                            Floats d) {
  const Floats c1 = cosines[1];
  const Floats c3 = cosines[3];
  const Floats c5 = cosines[5];
  const Floats c7 = cosines[7];
  return {madd(c1, a, madd(c3, b, madd(c5, c, c7 * d))), c3 * a - madd(c7, b, madd(c1, c, c5 * d)),
          madd(c5, a, madd(c7, c, c3 * d)) - c1 * b, madd(c7, a, c3 * c) - madd(c5, b, c1 * d)};
}

[[gnu::always_inline]] inline Columns analyse(const Columns& x) {
  const auto odd = oddHalf(x[0] - x[7], x[1] - x[6], x[2] - x[5], x[3] - x[4]);
  const std::array<Floats, 4> sums{x[0] + x[7], x[1] + x[6], x[2] + x[5], x[3] + x[4]};
  const Floats outer = sums[0] + sums[3];
  const Floats inner = sums[1] + sums[2];
  const Floats a = sums[0] - sums[3];
  const Floats b = sums[1] - sums[2];
  return {cosines[4] * (outer + inner), odd[0], madd(cosines[2], a, cosines[6] * b), odd[1],
          cosines[4] * (outer - inner), odd[2], cosines[6] * a - cosines[2] * b,     odd[3]};
}

[[gnu::always_inline]] inline Columns synthesize(const Columns& y) {
  const auto odd = oddHalf(y[1], y[3], y[5], y[7]);
  const Floats outer = cosines[4] * (y[0] + y[4]);
  const Floats inner = cosines[4] * (y[0] - y[4]);
  const Floats a = madd(cosines[2], y[2], cosines[6] * y[6]);
  const Floats b = cosines[6] * y[2] - cosines[2] * y[6];
  const std::array<Floats, 4> even{outer + a, inner + b, inner - b, outer - a};
  return {even[0] + odd[0], even[1] + odd[1], even[2] + odd[2], even[3] + odd[3],
          even[3] - odd[3], even[2] - odd[2], even[1] - odd[1], even[0] - odd[0]};
}

/// Writes four columns as the four rows that begin at `to`.
[[gnu::always_inline]] inline void storeTransposed(float* to, const Columns& x) {
#pragma GCC unroll 2
  for (Index at = 0; at < kSide; at += 4) {
    const Floats a = __builtin_shufflevector(x[at], x[at + 1], 0, 4, 1, 5);
    const Floats b = __builtin_shufflevector(x[at], x[at + 1], 2, 6, 3, 7);
    const Floats c = __builtin_shufflevector(x[at + 2], x[at + 3], 0, 4, 1, 5);
    const Floats d = __builtin_shufflevector(x[at + 2], x[at + 3], 2, 6, 3, 7);
    simd::store(to + at, __builtin_shufflevector(a, c, 0, 1, 4, 5));
    simd::store(to + at + kSide, __builtin_shufflevector(a, c, 2, 3, 6, 7));
    simd::store(to + at + 2 * kSide, __builtin_shufflevector(b, d, 0, 1, 4, 5));
    simd::store(to + at + 3 * kSide, __builtin_shufflevector(b, d, 2, 3, 6, 7));
  }
}

[[gnu::always_inline]] inline Columns loadColumns(const float* from, Index stride) {
  Columns x;
#pragma GCC unroll 8
  for (Index i = 0; i < kSide; ++i) x[i] = load(from + i * stride);
  return x;
}

}  // namespace

void forward(float* spectrum, const float* patch, Index stride, const Spectrum& factors,
             float scale) {
  alignas(16) std::array<float, kLength> turned;
#pragma GCC unroll 2
  for (Index x = 0; x < kSide; x += 4)
    storeTransposed(&turned[x * kSide], analyse(loadColumns(patch + x, stride)));
#pragma GCC unroll 2
  for (Index x = 0; x < kSide; x += 4) {
    const Columns y = analyse(loadColumns(&turned[x], kSide));
#pragma GCC unroll 8
    for (Index i = 0; i < kSide; ++i) {
      const Index at = i * kSide + x;
      simd::store(spectrum + at, y[i] * (load(factors.data() + at) * scale));
    }
  }
}

void inverse(float* patch, const float* spectrum, const Spectrum& factors, float scale) {
  alignas(16) std::array<float, kLength> turned;
#pragma GCC unroll 2
  for (Index x = 0; x < kSide; x += 4) {
    Columns y = loadColumns(spectrum + x, kSide);
#pragma GCC unroll 8
    for (Index i = 0; i < kSide; ++i) y[i] *= load(factors.data() + i * kSide + x) * scale;
    storeTransposed(&turned[x * kSide], synthesize(y));
  }
#pragma GCC unroll 2
  for (Index x = 0; x < kSide; x += 4) {
    const Columns y = synthesize(loadColumns(&turned[x], kSide));
#pragma GCC unroll 8
    for (Index i = 0; i < kSide; ++i) simd::store(patch + i * kSide + x, y[i]);
  }
}

Spectrum band(Index firstRing, Index lastRing) {
  return Spectrum::NullaryExpr(
      [&](Index k) { return ringOf(k) >= firstRing && ringOf(k) <= lastRing ? 1.0F : 0.0F; });
}

}  // namespace lf::dct

// Even and odd samples are taken as one complex signal of half the length. That goes through
// Stockham's passes, which need no reordering, and whose inner loops run over neighbours in memory.
#include "signal/fft.h"

#include <array>
#include <numbers>

#include "linalg/simd.h"

namespace lf {
namespace {

using simd::Floats;

/// Four complex numbers.
struct Four {
  Floats re;
  Floats im;

  [[gnu::always_inline]] Four operator+(Four b) const { return {re + b.re, im + b.im}; }
  [[gnu::always_inline]] Four operator-(Four b) const { return {re - b.re, im - b.im}; }
  [[gnu::always_inline]] Four operator*(Four b) const {
    return {re * b.re - im * b.im, simd::madd(re, b.im, im * b.re)};
  }
  /// Times −i.
  [[nodiscard, gnu::always_inline]] Four turned() const { return {im, -re}; }
};

/// Imaginary parts lie `gap` after the real ones.
struct Split {
  Index gap;

  [[gnu::always_inline]] Four load(const float* at) const {
    return {simd::load(at), simd::load(at + gap)};
  }
  [[gnu::always_inline]] Four splat(const float* at) const {
    return {simd::splat(at[0]), simd::splat(at[gap])};
  }
  [[gnu::always_inline]] void store(float* at, Four z) const {
    simd::store(at, z.re);
    simd::store(at + gap, z.im);
  }

  /// The transform of four values `step` apart, with output k times wᵏ.
  [[gnu::always_inline]] std::array<Four, 4> butterfly(const float* x, Index step, Four w, Four w2,
                                                       Four w3) const {
    const Four a = load(x);
    const Four b = load(x + step);
    const Four c = load(x + 2 * step);
    const Four d = load(x + 3 * step);
    const Four odd = (b - d).turned();
    return {(a + c) + (b + d), (a - c + odd) * w, ((a + c) - (b + d)) * w2, (a - c - odd) * w3};
  }
};

/// From `count` pairs of floats, with the imaginary parts times `sign`.
void unzip(float* to, Split split, const float* pairs, Index count, float sign) {
  for (Index i = 0; i < count; i += 4) {
    const Floats a = simd::load(pairs + 2 * i);
    const Floats b = simd::load(pairs + 2 * i + 4);
    split.store(to + i, {__builtin_shufflevector(a, b, 0, 2, 4, 6),
                         sign * __builtin_shufflevector(a, b, 1, 3, 5, 7)});
  }
}

void zip(float* pairs, Split split, const float* from, Index count, float sign) {
  for (Index i = 0; i < count; i += 4) {
    const Four z = split.load(from + i);
    simd::store(pairs + 2 * i, __builtin_shufflevector(z.re, sign * z.im, 0, 4, 1, 5));
    simd::store(pairs + 2 * i + 4, __builtin_shufflevector(z.re, sign * z.im, 2, 6, 3, 7));
  }
}

/// y(k) = scale · (z(k) + z*(n − k) − i w(k) (z(k) − z*(n − k))), for k below n. It leads from the
/// half-length transform to the real one, and between conjugates back again.
void untangle(float* y, Split split, const float* z, const float* turns, float scale) {
  const Index n = split.gap / 2;
  for (Index k = 0; k < n; k += 4) {
    const Four a = split.load(z + k);
    const Four far = split.load(z + n - k - 3);
    const Four b{__builtin_shufflevector(far.re, far.re, 3, 2, 1, 0),
                 -__builtin_shufflevector(far.im, far.im, 3, 2, 1, 0)};
    const Four sum = a + b + (split.load(turns + k) * (a - b)).turned();
    split.store(y + k, {scale * sum.re, scale * sum.im});
  }
}

void storeTransposed(float* to, Floats a, Floats b, Floats c, Floats d) {
  const Floats ab = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  const Floats cd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
  const Floats laterAb = __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const Floats laterCd = __builtin_shufflevector(c, d, 2, 6, 3, 7);
  simd::store(to, __builtin_shufflevector(ab, cd, 0, 1, 4, 5));
  simd::store(to + 4, __builtin_shufflevector(ab, cd, 2, 3, 6, 7));
  simd::store(to + 8, __builtin_shufflevector(laterAb, laterCd, 0, 1, 4, 5));
  simd::store(to + 12, __builtin_shufflevector(laterAb, laterCd, 2, 3, 6, 7));
}

/// A pass of radix r takes x(q + s (p + j m)) to y(q + s (r p + k)). Here s is 1, so lanes are p.
void firstPass(float* y, Split split, const float* x, const float* turns) {
  const Index m = split.gap / 8;
  for (Index next = 0; next < m; next += 4) {
    const Index p = std::min(next, m - 4);
    const Four w = split.load(turns + p) * split.load(turns + p);
    const auto [a, b, c, d] = split.butterfly(x + p, m, w, w * w, w * w * w);
    storeTransposed(y + 4 * p, a.re, b.re, c.re, d.re);
    storeTransposed(y + 4 * p + split.gap, a.im, b.im, c.im, d.im);
  }
}

void passOfFour(float* y, Split split, const float* x, const float* turns, Index s) {
  const Index step = split.gap / 8;
  for (Index at = 0; at < step; at += s) {
    const Four w = split.splat(turns + 2 * at);
    const Four w2 = split.splat(turns + 4 * at);
    const Four w3 = split.splat(turns + 6 * at);
    for (Index q = 0; q < s; q += 4) {
      const auto [a, b, c, d] = split.butterfly(x + at + q, step, w, w2, w3);
      float* to = y + 4 * at + q;
      split.store(to, a);
      split.store(to + s, b);
      split.store(to + 2 * s, c);
      split.store(to + 3 * s, d);
    }
  }
}

/// Each output by Horner's rule.
void passOf(Index radix, float* y, Split split, const float* x, const float* turns, Index s) {
  const Index step = split.gap / 2 / radix;
  for (Index at = 0; at < step; at += s) {
    for (Index k = 0; k < radix; ++k) {
      const Four root = split.splat(turns + 2 * step * k);
      const Four w = split.splat(turns + 2 * at * k);
      for (Index q = 0; q < s; q += 4) {
        Four sum = split.load(x + at + q + (radix - 1) * step);
        for (Index j = radix - 2; j >= 0; --j) sum = sum * root + split.load(x + at + q + j * step);
        split.store(y + radix * at + k * s + q, sum * w);
      }
    }
  }
}

// NOLINTBEGIN(*-reinterpret-cast): the standard lays complex numbers out as pairs.
const float* floatsOf(const std::complex<float>* z) { return reinterpret_cast<const float*>(z); }
float* floatsOf(std::complex<float>* z) { return reinterpret_cast<float*>(z); }
// NOLINTEND(*-reinterpret-cast)

}  // namespace

RealFft::RealFft(Index length) : length_(length), turns_(2 * length), work_(4 * length) {
  for (Index k = 0; k < length; ++k) {
    const double angle =
        2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(length);
    turns_[k] = static_cast<float>(std::cos(angle));
    turns_[k + length] = static_cast<float>(-std::sin(angle));
  }
}

void RealFft::forward(std::complex<float>* spectrum, const float* signal) {
  const Split split{length_};
  const Index n = length_ / 2;
  float* first = work_.data();
  float* second = first + 2 * length_;
  unzip(first, split, signal, n, 1);
  float* z = transform(first, second);
  float* other = z == first ? second : first;
  z[n] = z[0];
  z[n + length_] = z[length_];
  untangle(other, split, z, turns_.data(), 0.5F);
  zip(floatsOf(spectrum), split, other, n, 1);
  spectrum[n] = z[0] - z[length_];
}

void RealFft::inverse(float* signal, const std::complex<float>* spectrum) {
  const Split split{length_};
  const Index n = length_ / 2;
  float* first = work_.data();
  float* second = first + 2 * length_;
  unzip(first, split, floatsOf(spectrum), n, -1);
  first[n] = spectrum[n].real();
  first[length_] = first[n + length_] = 0;
  untangle(second, split, first, turns_.data(), 1);
  zip(signal, split, transform(second, first), n, -1);
}

float* RealFft::transform(float* from, float* to) const {
  const Split split{length_};
  firstPass(to, split, from, turns_.data());
  Index s = 4;
  for (const Index radix : {4, 2, 3, 5}) {
    for (; length_ / 2 / s % radix == 0; s *= radix) {
      std::swap(from, to);
      if (radix == 4) {
        passOfFour(to, split, from, turns_.data(), s);
      } else {
        passOf(radix, to, split, from, turns_.data(), s);
      }
    }
  }
  return to;
}

}  // namespace lf

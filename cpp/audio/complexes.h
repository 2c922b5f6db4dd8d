// Four complex numbers at a time, from rows that hold real and imaginary parts apart.
#pragma once

#include "audio/demixing.h"
#include "linalg/simd.h"

namespace lf {

struct Complexes {
  simd::Floats real{};
  simd::Floats imag{};

  static Complexes all(Complex value) {
    return {simd::splat(static_cast<float>(value.real())),
            simd::splat(static_cast<float>(value.imag()))};
  }

  /// Rows 2k and 2k + 1 are the real and imaginary parts of signal k.
  [[gnu::always_inline]] static Complexes at(const Rows<float>& rows, Index k, Index column) {
    const float* real = rows.data() + 2 * k * rows.cols() + column;
    return {simd::load(real), simd::load(real + rows.cols())};
  }

  [[gnu::always_inline]] void storeAt(Rows<float>& rows, Index k, Index column) const {
    float* to = rows.data() + 2 * k * rows.cols() + column;
    const Index stride = rows.cols();
    simd::store(to, real);
    simd::store(to + stride, imag);
  }

  /// From four numbers that lie one after another.
  [[gnu::always_inline]] static Complexes from(const std::complex<float>* values) {
    std::array<simd::Floats, 2> pairs{};
    std::memcpy(pairs.data(), values, sizeof pairs);
    return {__builtin_shufflevector(pairs[0], pairs[1], 0, 2, 4, 6),
            __builtin_shufflevector(pairs[0], pairs[1], 1, 3, 5, 7)};
  }

  [[gnu::always_inline]] void storeTo(std::complex<float>* values) const {
    const std::array<simd::Floats, 2> pairs{__builtin_shufflevector(real, imag, 0, 4, 1, 5),
                                            __builtin_shufflevector(real, imag, 2, 6, 3, 7)};
    std::memcpy(static_cast<void*>(values), pairs.data(), sizeof pairs);
  }

  /// this + a b
  [[nodiscard, gnu::always_inline]] Complexes plus(const Complexes& a, const Complexes& b) const {
    return {simd::madd(a.real, b.real, real) - a.imag * b.imag,
            simd::madd(a.real, b.imag, simd::madd(a.imag, b.real, imag))};
  }

  [[nodiscard]] Complexes times(simd::Floats scale) const { return {scale * real, scale * imag}; }
  [[nodiscard]] Complexes conjugate() const { return {real, -imag}; }
  [[nodiscard]] simd::Floats power() const { return simd::madd(real, real, imag * imag); }
};

}  // namespace lf

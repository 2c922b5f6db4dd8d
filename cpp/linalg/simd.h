// 128-bit vectors that compile to WebAssembly SIMD and natively alike.
#pragma once

#include <bit>
#include <cstring>

#include "runtime/types.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

namespace lf::simd {

using Floats = float __attribute__((vector_size(16)));
using Doubles = double __attribute__((vector_size(16)));

template <class T>
struct PackOf;
template <>
struct PackOf<float> {
  using Type = Floats;
};
template <>
struct PackOf<double> {
  using Type = Doubles;
};

template <class T>
using Pack = typename PackOf<T>::Type;
template <class T>
using Bits = decltype(Pack<T>{} < Pack<T>{});
template <class T>
inline constexpr Index kLanes = 16 / sizeof(T);

template <class T>
inline Pack<T> load(const T* from) {
  Pack<T> pack;
  std::memcpy(&pack, from, sizeof pack);
  return pack;
}

// Loads of T as vectors of S, which is at least as precise.
template <class S, class T>
inline Pack<S> gather(const T* from, Index stride) {
  if constexpr (std::is_same_v<S, float>) {
    return Floats{from[0], from[stride], from[2 * stride], from[3 * stride]};
  } else {
    return Doubles{from[0], from[stride]};
  }
}

template <class S, class T>
inline Pack<S> loadAs(const T* from) {
  if constexpr (std::is_same_v<T, S>) {
    return load(from);
  } else {
    using Pair = float __attribute__((vector_size(8)));
    Pair pair;
    std::memcpy(&pair, from, sizeof pair);
    return __builtin_convertvector(pair, Doubles);
  }
}

template <class T>
inline void store(T* to, Pack<T> pack) {
  std::memcpy(to, &pack, sizeof pack);
}

inline Floats splat(float value) { return Floats{value, value, value, value}; }
inline Doubles splat(double value) { return Doubles{value, value}; }

/// A constant for a hot loop. V8 would rebuild a literal vector from integers on every pass.
template <class T>
inline Pack<T> constant(T value) {
  const volatile T opaque = value;
  return splat(T{opaque});
}

inline float sum(Floats pack) { return (pack[0] + pack[2]) + (pack[1] + pack[3]); }
inline double sum(Doubles pack) { return pack[0] + pack[1]; }

/// The sum of `a` in the first lane, and that of `b` in the second.
inline Floats sumsOf(Floats a, Floats b) {
  const Floats halves =
      __builtin_shufflevector(a, b, 0, 4, 1, 5) + __builtin_shufflevector(a, b, 2, 6, 3, 7);
  return halves + __builtin_shufflevector(halves, halves, 2, 3, 2, 3);
}
inline Doubles sumsOf(Doubles a, Doubles b) {
  return __builtin_shufflevector(a, b, 0, 2) + __builtin_shufflevector(a, b, 1, 3);
}

// a b + c. Fusing is explicit, because -ffp-contract=fast miscompiles with relaxed SIMD.
#ifdef __wasm_relaxed_simd__
inline Floats madd(Floats a, Floats b, Floats c) {
  return __builtin_wasm_relaxed_madd_f32x4(a, b, c);
}
inline Doubles madd(Doubles a, Doubles b, Doubles c) {
  return __builtin_wasm_relaxed_madd_f64x2(a, b, c);
}
#else
template <class P>
inline P madd(P a, P b, P c) {
  return a * b + c;
}
#endif

// Written so that it compiles to one instruction, pmax.
template <class P>
inline P max(P a, P b) {
  return a < b ? b : a;
}

template <class T>
inline Pack<T> flipSigns(Pack<T> pack, Bits<T> signs) {
  return std::bit_cast<Pack<T>>(std::bit_cast<Bits<T>>(pack) ^ signs);
}

/// Without a branch. WebAssembly's scalar max is slow, as it must order NaN and signed zeros.
template <class T>
inline T larger(T a, T b) {
  return max(splat(a), splat(b))[0];
}

inline float largest(Floats pack) {
  pack = max(pack, __builtin_shufflevector(pack, pack, 2, 3, 0, 1));
  return max(pack, __builtin_shufflevector(pack, pack, 1, 0, 3, 2))[0];
}
inline double largest(Doubles pack) {
  return max(pack, __builtin_shufflevector(pack, pack, 1, 0))[0];
}

/// One bit for each lane of a comparison.
template <class T>
inline std::uint32_t laneBits(Bits<T> mask) {
#ifdef __wasm_simd128__
  const auto bits = std::bit_cast<v128_t>(mask);
  return std::is_same_v<T, float> ? wasm_i32x4_bitmask(bits) : wasm_i64x2_bitmask(bits);
#else
  std::uint32_t bits = 0;
  for (unsigned lane = 0; lane < kLanes<T>; ++lane) bits |= (mask[lane] != 0 ? 1U : 0U) << lane;
  return bits;
#endif
}

/// y += a x
template <class T>
inline void addScaled(T* y, T a, const T* x, Index count) {
  const Pack<T> scale = splat(a);
  Index i = 0;
  for (; i + kLanes<T> <= count; i += kLanes<T>) {
    store(y + i, madd(scale, load(x + i), load(y + i)));
  }
  for (; i < count; ++i) y[i] += a * x[i];
}

template <class T>
inline T dot(const T* a, const T* b, Index count) {
  Pack<T> even{};
  Pack<T> odd{};
  Index i = 0;
  for (; i + 2 * kLanes<T> <= count; i += 2 * kLanes<T>) {
    even = madd(load(a + i), load(b + i), even);
    odd = madd(load(a + i + kLanes<T>), load(b + i + kLanes<T>), odd);
  }
  T total = sum(even + odd);
  for (; i < count; ++i) total += a[i] * b[i];
  return total;
}

}  // namespace lf::simd

// Cholesky's A = Uᵀ U, four rows at a time. Carrying B along gives U⁻ᵀ B, and a pass back up ends
// it.
#include "image/ridge_solve.h"

#include <array>

#include "linalg/simd.h"

namespace lf {
namespace {

using simd::Floats;
using simd::load;
using simd::madd;
using simd::splat;

/// Four rows by eight columns.
struct Tile {
  std::array<Floats, 4> left{};
  std::array<Floats, 4> right{};

  /// Row i gains Σₚ a[i · across + p · along] times row p of `rows`.
  [[gnu::always_inline]] void add(const float* a, Index across, Index along, const float* rows,
                                  Index stride, Index depth) {
    for (const float* end = rows + depth * stride; rows != end; rows += stride, a += along) {
      const Floats first = load(rows);
      const Floats second = load(rows + 4);
#pragma GCC unroll 4
      for (Index i = 0; i < 4; ++i) {
        const Floats factor = splat(a[i * across]);
        left[i] = madd(factor, first, left[i]);
        right[i] = madd(factor, second, right[i]);
      }
    }
  }

  [[gnu::always_inline]] void subtractFrom(float* rows, Index stride) const {
#pragma GCC unroll 4
    for (Index i = 0; i < 4; ++i, rows += stride) {
      simd::store(rows, load(rows) - left[i]);
      simd::store(rows + 4, load(rows + 4) - right[i]);
    }
  }
};

/// A 4 × 4 block of U, with the reciprocals of its diagonal in place of that.
using Triangle = std::array<std::array<float, 4>, 4>;

Triangle factor(const float* block, Index stride) {
  Triangle u{};
#pragma GCC unroll 4
  for (Index i = 0; i < 4; ++i) {
    Floats row = load(block + i * stride);
#pragma GCC unroll 4
    for (Index p = 0; p < i; ++p) row -= u[p][i] * load(u[p].data());
    const float reciprocal = 1 / std::sqrt(row[i]);
    row *= reciprocal;
    row[i] = reciprocal;
    simd::store(u[i].data(), row);
  }
  return u;
}

/// Four rows become U⁻ᵀ times themselves, or U⁻¹ if `Upwards`.
template <bool Upwards>
void substitute(const Triangle& u, float* rows, Index stride, Index count) {
  const auto at = [](Index step) { return Upwards ? 3 - step : step; };
  for (const float* end = rows + count; rows != end; rows += 4) {
    std::array<Floats, 4> solved;
#pragma GCC unroll 4
    for (Index step = 0; step < 4; ++step) {
      const Index i = at(step);
      Floats row = load(rows + i * stride);
#pragma GCC unroll 4
      for (Index before = 0; before < step; ++before)
        row -= (Upwards ? u[i][at(before)] : u[before][i]) * solved[before];
      solved[step] = row * u[i][i];
      simd::store(rows + i * stride, solved[step]);
    }
  }
}

}  // namespace

void solveInPlace(Rows<float>& augmented) {
  const Index n = augmented.rows();
  const Index width = augmented.cols();
  float* const top = augmented.data();
  for (Index i = 0; i < n; i += 4) {
    float* rows = top + i * width;
    for (Index col = i - i % 8; col < width; col += 8) {
      Tile tile;
      tile.add(top + i, 1, width, top + col, width, i);
      tile.subtractFrom(rows + col, width);
    }
    const Triangle u = factor(rows + i, width);
    substitute<false>(u, rows + i + 4, width, width - i - 4);
    for (Index p = 0; p < 4; ++p) simd::store(rows + p * width + i, load(u[p].data()));
  }
  for (Index i = n - 4; i >= 0; i -= 4) {
    float* rows = top + i * width;
    for (Index col = n; col < width; col += 8) {
      Tile tile;
      tile.add(rows + i + 4, width, 1, rows + 4 * width + col, width, n - i - 4);
      tile.subtractFrom(rows + col, width);
    }
    Triangle u;
    for (Index p = 0; p < 4; ++p) simd::store(u[p].data(), load(rows + p * width + i));
    substitute<true>(u, rows + n, width, width - n);
  }
}

}  // namespace lf

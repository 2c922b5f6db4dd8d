// In each block of rows, a column is scaled to a length just under √2³¹, so that by Cauchy and
// Schwarz no sum of products overflows 32 bits. A lane holds the values of two rows.
#include "stats/rough_correlation.h"

#include <array>

#include "linalg/centring.h"
#include "linalg/products.h"
#include "runtime/error.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

using Lanes = std::int32_t __attribute__((vector_size(16)));
using Words = std::uint32_t __attribute__((vector_size(16)));

constexpr Index kDepth = 256;
constexpr Index kPairs = kDepth / 2;
constexpr Index kPanel = 8;  // Columns, which lie together for all the pairs of rows.

/// In each lane, the sum of the products of the two halves.
inline Lanes pairProducts(Lanes a, Lanes b) {
#ifdef __wasm_simd128__
  return wasm_i32x4_dot_i16x8(a, b);
#else
  const auto low = [](Lanes both) {
    return std::bit_cast<Lanes>(std::bit_cast<Words>(both) << 16U) >> 16;
  };
  return low(a) * low(b) + (a >> 16) * (b >> 16);
#endif
}

/// A block of rows in integers.
class Rounded {
 public:
  explicit Rounded(Index width) : lanes_(width * kPairs / 4), steps_(width) {}

  /// Takes four columns of z, which has `kDepth` rows.
  void take(const Rows<float>& z, Index col) {
    const float* top = &z(0, col);
    const Index stride = z.cols();
    simd::Floats squares{};
    simd::Floats largest{};
    for (Index i = 0; i < kDepth; ++i) {
      const auto values = simd::load(top + i * stride);
      squares += values * values;
      largest = simd::max(largest, values * values);
    }
    simd::Floats factors{};
    for (Index j = 0; j < 4; ++j) {
      const float step = std::max(std::sqrt(squares[j]) / 46000, std::sqrt(largest[j]) / 32700);
      steps_[col + j] = std::max(step, 1e-15F);
      factors[j] = 1 / steps_[col + j];
    }
    // Adding 1.5 · 2²³ leaves the nearest integer in a float's last bits.
    const auto magic = simd::constant(0x1.8p23F);
    const auto integers = [&](Index i) {
      return std::bit_cast<Words>(simd::load(top + i * stride) * factors + magic) << 16U;
    };
    Lanes* to = &lanes_[start(col)];
    for (Index p = 0; p < kPairs; ++p)
      to[2 * p] = std::bit_cast<Lanes>(integers(2 * p) >> 16U | integers(2 * p + 1));
  }

  /// Adds the products of four columns, from `row` on, with the panel of columns from `col` on.
  void addTile(Rows<float>& sums, Index row, Index col) const {
    const auto* a = reinterpret_cast<const std::int32_t*>(&lanes_[start(row)]);
    const Lanes* b = &lanes_[start(col)];
    std::array<Lanes, 8> tile{};
    for (const Lanes* end = b + 2 * kPairs; b != end; a += kPanel, b += 2) {
#pragma GCC unroll 4
      for (Index i = 0; i < 4; ++i) {
        const Lanes own{a[i], a[i], a[i], a[i]};
        tile[2 * i] += pairProducts(own, b[0]);
        tile[2 * i + 1] += pairProducts(own, b[1]);
      }
    }
#pragma GCC unroll 8
    for (Index i = 0; i < 8; ++i) {
      const Index from = col + 4 * (i % 2);
      float* to = &sums(row + i / 2, from);
      const auto units = simd::load(&steps_[from]) * steps_[row + i / 2];
      simd::store(to, simd::load(to) + units * __builtin_convertvector(tile[i], simd::Floats));
    }
  }

 private:
  static Index start(Index col) { return col / kPanel * 2 * kPairs + col % kPanel / 4; }

  std::vector<Lanes> lanes_;
  std::vector<float> steps_;
};

}  // namespace

Rows<float> roughCorrelation(const View<float>& x, const ColumnSummary& columns) {
  const Index d = x.cols();
  requireDecomposable(d, "The covariance");
  const Index width = roundUp(d, kPanel);
  const Centring<float> centring(columns.mean, columns.standardizer());
  Rows<float> sums = Rows<float>::Zero(width, width);
  Rows<float> z(kDepth, width);
  Rounded rounded(width);
  for (const Range range : Blocks{x.rows(), kDepth}) {
    if (range.first == 0 || range.count < kDepth) z.setZero();
    centring.apply<float>(z.topLeftCorner(range.count, d), x.middleRows(range.first, range.count));
    parallelFor(width / 4, [&](Index i) { rounded.take(z, 4 * i); });
    parallelFor(width / 4, [&](Index i) {
      for (Index col = 0; col <= 4 * i; col += kPanel) rounded.addTile(sums, 4 * i, col);
    });
  }
  // Its own deviations undo the gain that rounding gives a column of few different values.
  Rows<float> result(d, d);
  std::vector<float> factors(d);
  for (Index i = 0; i < d; ++i) {
    factors[i] = sums(i, i) > 0 ? 1 / std::sqrt(sums(i, i)) : 0;
    for (Index j = 0; j <= i; ++j) result(i, j) = sums(i, j) * factors[i] * factors[j];
  }
  mirrorLower(result);
  return result;
}

}  // namespace lf

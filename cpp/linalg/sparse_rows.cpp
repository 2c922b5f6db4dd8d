// Each nonzero meets a whole row of B, which is what gives the vector unit its work.
#include "linalg/sparse_rows.h"

#include <array>

#include "linalg/simd.h"
#include "runtime/error.h"
#include "runtime/finite.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

using simd::kLanes;

/// Rows that start on a cache line. The time goes into fetching them at random, and one that lay
/// across two lines would cost double.
template <class S>
class AlignedRows {
 public:
  AlignedRows(Index rows, Index cols) : storage_(Rows<S>::Zero(1, rows * cols + kPerLine + 1)) {}

  [[nodiscard]] S* data() {
    const std::size_t past = std::bit_cast<std::uintptr_t>(storage_.data()) % kLine / sizeof(S);
    return &storage_(kPerLine - static_cast<Index>(past));
  }

 private:
  static constexpr std::size_t kLine = 64;
  static constexpr Index kPerLine = kLine / sizeof(S);
  Rows<S> storage_;
};

/// A product for every `stride`-th row of X. B and C have `width` columns.
template <class S, class T>
struct Product {
  const SparseRows<T>& x;
  Index stride;
  const S* b;
  S* c;
  Index width;

  /// Entries are taken in groups that fill this many registers, so that none waits for the last.
  static constexpr Index kRegisters = 8;

  /// C = X B for a strip of columns, with a row of C in registers.
  template <Index Packs>
  void gather(Range rows, Index col) const {
    constexpr Index kGroup = std::min<Index>(kRegisters / Packs, 4);
    const auto [strip, step] = std::pair(b + col, width);
    for (Index i = rows.first; i < rows.end(); ++i) {
      const Index first = x.rowOffsets[i * stride];
      const T* value = x.values.data() + first;
      const std::int32_t* index = x.indices.data() + first;
      std::array<simd::Pack<S>, kGroup * Packs> sums{};
      Index left = x.rowOffsets[i * stride + 1] - first;
      for (; left >= kGroup; left -= kGroup, value += kGroup, index += kGroup) {
#pragma GCC unroll 8
        for (Index at = 0; at < kGroup * Packs; ++at)
          sums[at] = times(value[at / Packs], entry(strip, index[at / Packs] * step, at % Packs),
                           sums[at]);
      }
      for (; left > 0; --left, ++value, ++index) {
#pragma GCC unroll 4
        for (Index p = 0; p < Packs; ++p)
          sums[p] = times(*value, entry(strip, *index * step, p), sums[p]);
      }
#pragma GCC unroll 8
      for (Index at = Packs; at < kGroup * Packs; ++at) sums[at % Packs] += sums[at];
#pragma GCC unroll 4
      for (Index p = 0; p < Packs; ++p) simd::store(c + i * step + col + p * kLanes<S>, sums[p]);
    }
  }

  /// C += Xᵀ B for a strip of columns, with a row of B in registers.
  template <Index Packs>
  void scatter(Range rows, Index col) const {
    constexpr Index kGroup = std::min<Index>(kRegisters / Packs, 4);
    const auto [strip, step] = std::pair(c + col, width);
    for (Index i = rows.first; i < rows.end(); ++i) {
      const T* value = x.values.data() + x.rowOffsets[i];
      const std::int32_t* index = x.indices.data() + x.rowOffsets[i];
      std::array<simd::Pack<S>, Packs> own{};
#pragma GCC unroll 4
      for (Index p = 0; p < Packs; ++p) own[p] = entry(b + col, i * step, p);
      Index left = x.rowOffsets[i + 1] - x.rowOffsets[i];
      for (; left >= kGroup; left -= kGroup, value += kGroup, index += kGroup)
        addGroup<kGroup, Packs>(strip, step, value, index, own);
      for (; left > 0; --left) addGroup<1, Packs>(strip, step, value++, index++, own);
    }
  }

  /// A row names no column twice, so all the loads can come before the first store.
  template <Index Group, Index Packs>
  [[gnu::always_inline]] static void addGroup(S* strip, Index step, const T* values,
                                              const std::int32_t* indices,
                                              const std::array<simd::Pack<S>, Packs>& own) {
    std::array<S*, Group> to{};
    std::array<simd::Pack<S>, Group * Packs> sums{};
#pragma GCC unroll 8
    for (Index at = 0; at < Group * Packs; ++at) {
      to[at / Packs] = strip + indices[at / Packs] * step;
      sums[at] = times(values[at / Packs], own[at % Packs], entry(to[at / Packs], 0, at % Packs));
    }
#pragma GCC unroll 8
    for (Index at = 0; at < Group * Packs; ++at)
      simd::store(to[at / Packs] + at % Packs * kLanes<S>, sums[at]);
  }

  [[gnu::always_inline]] static simd::Pack<S> entry(const S* strip, Index offset, Index pack) {
    return simd::load(strip + offset + pack * kLanes<S>);
  }

  /// value · pack + sum
  [[gnu::always_inline]] static simd::Pack<S> times(S value, simd::Pack<S> pack,
                                                    simd::Pack<S> sum) {
    return simd::madd(simd::splat(value), pack, sum);
  }

  /// Covers the columns with strips of 4, 2 and 1 vectors, for which the `kernels` are.
  void run(const std::array<void (Product::*)(Range, Index) const, 3>& kernels, Range rows) const {
    Index col = 0;
    Index strip = 4 * kLanes<S>;
    for (const auto kernel : kernels) {
      for (; col + strip <= width; col += strip) (this->*kernel)(rows, col);
      strip /= 2;
    }
  }
};

}  // namespace

template <class T>
void SparseRows<T>::requireComplete() const {
  if (allFinite<T>(Eigen::Map<const Rows<T>>(values.data(), 1, nonzeros()))) return;
  for (Index i = 0; i < rows(); ++i) {
    forEachInRow(i, [&](Index j, double value) {
      if (std::isfinite(value)) return;
      throw RowError("non-finite", i,
                     text(", ", nameColumn(j), std::isnan(value) ? " is missing" : " is infinite",
                          ". The values of sparse rows must be finite."));
    });
  }
}

template <class S, class T>
Rows<S> sparseProduct(const SparseRows<T>& x, const Rows<S>& b, Index stride) {
  constexpr Index kRowsPerBlock = 128;
  using P = Product<S, T>;
  AlignedRows<S> aligned(b.rows(), b.cols());
  std::copy_n(b.data(), b.size(), aligned.data());
  Rows<S> c(divideRoundingUp(x.rows(), stride), b.cols());
  const P product{x, stride, aligned.data(), c.data(), b.cols()};
  forEachBlock({c.rows(), kRowsPerBlock}, [&](Range rows) {
    product.run({&P::template gather<4>, &P::template gather<2>, &P::template gather<1>}, rows);
  });
  return c;
}

template <class S, class T>
Rows<S> transposedSparseProduct(const SparseRows<T>& x, const Rows<S>& b) {
  // Each thread's share needs a sum of its own, which must cost little beside its nonzeros.
  constexpr Index kLeastPerColumn = 48;
  using P = Product<S, T>;
  const Index wanted = std::clamp<Index>(x.nonzeros() / kLeastPerColumn / (x.cols + 1), 1, 8);
  const Blocks shares{x.rows(),
                      x.rows() / static_cast<Index>(std::bit_floor<std::size_t>(wanted)) + 1};
  const Index size = x.cols * b.cols();
  AlignedRows<S> sums(shares.count() * x.cols, b.cols());
  parallelFor(shares.count(), [&](Index i) {
    const P product{x, 1, b.data(), sums.data() + i * size, b.cols()};
    product.run({&P::template scatter<4>, &P::template scatter<2>, &P::template scatter<1>},
                shares[i]);
  });
  Rows<S> c = Rows<S>::Zero(x.cols, b.cols());
  for (Index i = 0; i < shares.count(); ++i)
    simd::addScaled<S>(c.data(), 1, sums.data() + i * size, size);
  return c;
}

template struct SparseRows<float>;
template struct SparseRows<double>;
template Rows<float> sparseProduct(const SparseRows<float>&, const Rows<float>&, Index);
template Rows<double> sparseProduct(const SparseRows<float>&, const Rows<double>&, Index);
template Rows<double> sparseProduct(const SparseRows<double>&, const Rows<double>&, Index);
template Rows<float> transposedSparseProduct(const SparseRows<float>&, const Rows<float>&);
template Rows<double> transposedSparseProduct(const SparseRows<float>&, const Rows<double>&);
template Rows<double> transposedSparseProduct(const SparseRows<double>&, const Rows<double>&);

}  // namespace lf

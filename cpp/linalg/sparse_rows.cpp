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

  /// C = X B for a strip of columns, with a row of C in registers.
  template <Index Packs>
  void gather(Range rows, Index col) const {
    const auto [values, indices] = std::pair(x.values.data(), x.indices.data());
    const auto [strip, step] = std::pair(b + col, width);
    for (Index i = rows.first; i < rows.end(); ++i) {
      std::array<simd::Pack<S>, Packs> sums{};
      const Index end = x.rowOffsets[i * stride + 1];
      for (Index at = x.rowOffsets[i * stride]; at < end; ++at) {
        const auto value = simd::splat(static_cast<S>(values[at]));
        const S* from = strip + indices[at] * step;
#pragma GCC unroll 4
        for (Index p = 0; p < Packs; ++p)
          sums[p] = simd::madd(value, simd::load(from + p * kLanes<S>), sums[p]);
      }
#pragma GCC unroll 4
      for (Index p = 0; p < Packs; ++p) simd::store(c + i * step + col + p * kLanes<S>, sums[p]);
    }
  }

  /// C += Xᵀ B for a strip of columns, with a row of B in registers.
  template <Index Packs>
  void scatter(Range rows, Index col) const {
    const auto [values, indices] = std::pair(x.values.data(), x.indices.data());
    const auto [strip, step] = std::pair(c + col, width);
    for (Index i = rows.first; i < rows.end(); ++i) {
      std::array<simd::Pack<S>, Packs> own{};
#pragma GCC unroll 4
      for (Index p = 0; p < Packs; ++p) own[p] = simd::load(b + i * step + col + p * kLanes<S>);
      for (Index at = x.rowOffsets[i], end = x.rowOffsets[i + 1]; at < end; ++at) {
        const auto value = simd::splat(static_cast<S>(values[at]));
        S* to = strip + indices[at] * step;
#pragma GCC unroll 4
        for (Index p = 0; p < Packs; ++p)
          simd::store(to + p * kLanes<S>,
                      simd::madd(value, own[p], simd::load(to + p * kLanes<S>)));
      }
    }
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

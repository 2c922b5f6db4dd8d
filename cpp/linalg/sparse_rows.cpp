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

/// A product for some rows of X and a strip of columns. B and C have `width` columns in all.
template <class S, class T>
using Kernel = void (*)(const SparseRows<T>& x, Range rows, const S* b, S* c, Index width);

/// C = X B, with a row of C in registers.
template <Index Packs, class S, class T>
void gather(const SparseRows<T>& x, Range rows, const S* b, S* c, Index width) {
  const T* values = x.values.data();
  const std::int32_t* indices = x.indices.data();
  for (Index i = rows.first; i < rows.end(); ++i) {
    std::array<simd::Pack<S>, Packs> sums{};
    for (Index at = x.rowOffsets[i], end = x.rowOffsets[i + 1]; at < end; ++at) {
      const auto value = simd::splat(static_cast<S>(values[at]));
      const S* from = b + indices[at] * width;
#pragma GCC unroll 8
      for (Index p = 0; p < Packs; ++p)
        sums[p] = simd::madd(value, simd::load(from + p * kLanes<S>), sums[p]);
    }
#pragma GCC unroll 8
    for (Index p = 0; p < Packs; ++p) simd::store(c + i * width + p * kLanes<S>, sums[p]);
  }
}

/// C += Xᵀ B, with a row of B in registers.
template <Index Packs, class S, class T>
void scatter(const SparseRows<T>& x, Range rows, const S* b, S* c, Index width) {
  const T* values = x.values.data();
  const std::int32_t* indices = x.indices.data();
  for (Index i = rows.first; i < rows.end(); ++i) {
    std::array<simd::Pack<S>, Packs> own{};
#pragma GCC unroll 8
    for (Index p = 0; p < Packs; ++p) own[p] = simd::load(b + i * width + p * kLanes<S>);
    for (Index at = x.rowOffsets[i], end = x.rowOffsets[i + 1]; at < end; ++at) {
      const auto value = simd::splat(static_cast<S>(values[at]));
      S* to = c + indices[at] * width;
#pragma GCC unroll 8
      for (Index p = 0; p < Packs; ++p)
        simd::store(to + p * kLanes<S>, simd::madd(value, own[p], simd::load(to + p * kLanes<S>)));
    }
  }
}

/// Covers the columns with strips of 4, 2 and 1 vectors, for which the `kernels` are.
template <class S, class T>
void runStrips(const std::array<Kernel<S, T>, 3>& kernels, const SparseRows<T>& x, Range rows,
               const Rows<S>& b, Rows<S>& c) {
  Index col = 0;
  Index strip = 4 * kLanes<S>;
  for (const Kernel<S, T> kernel : kernels) {
    for (; col + strip <= b.cols(); col += strip)
      kernel(x, rows, b.data() + col, c.data() + col, b.cols());
    strip /= 2;
  }
}

constexpr Index kRowsPerBlock = 128;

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
Rows<S> sparseProduct(const SparseRows<T>& x, const Rows<S>& b) {
  Rows<S> c(x.rows(), b.cols());
  forEachBlock({x.rows(), kRowsPerBlock}, [&](Range rows) {
    runStrips<S, T>({gather<4, S, T>, gather<2, S, T>, gather<1, S, T>}, x, rows, b, c);
  });
  return c;
}

template <class S, class T>
Rows<S> transposedSparseProduct(const SparseRows<T>& x, const Rows<S>& b) {
  // Each thread's share needs a sum of its own, which must cost little beside its nonzeros.
  constexpr Index kLeastPerColumn = 32;
  const Index shares = std::clamp<Index>(x.nonzeros() / kLeastPerColumn / (x.cols + 1), 1, 16);
  const Blocks blocks{x.rows(), std::max(kRowsPerBlock, divideRoundingUp(x.rows(), 2 * shares))};
  const auto addBlock = [&](Rows<S>& c, Range rows) {
    runStrips<S, T>({scatter<4, S, T>, scatter<2, S, T>, scatter<1, S, T>}, x, rows, b, c);
  };
  return sumOverBlocks<Rows<S>>(blocks, Rows<S>::Zero(x.cols, b.cols()), x.cols * b.cols() / 2,
                                addBlock);
}

template struct SparseRows<float>;
template struct SparseRows<double>;
template Rows<float> sparseProduct(const SparseRows<float>&, const Rows<float>&);
template Rows<double> sparseProduct(const SparseRows<float>&, const Rows<double>&);
template Rows<double> sparseProduct(const SparseRows<double>&, const Rows<double>&);
template Rows<float> transposedSparseProduct(const SparseRows<float>&, const Rows<float>&);
template Rows<double> transposedSparseProduct(const SparseRows<float>&, const Rows<double>&);
template Rows<double> transposedSparseProduct(const SparseRows<double>&, const Rows<double>&);

}  // namespace lf

// Copying a block of samples while subtracting a centre, or the sample before.
#pragma once

#include "numerics/simd.h"
#include "numerics/types.h"

namespace lf {

/// Each row less the one before it.
template <class T>
Matrix stepsOf(const View<T>& x) {
  Matrix steps(x.rows() - 1, x.cols());
  const Index cols = x.cols();
  for (Index i = 0; i < steps.rows(); ++i) {
    const T* before = x.row(i).data();
    const T* after = before + x.outerStride();
    double* to = steps.row(i).data();
    Index j = 0;
    for (; j + 2 <= cols; j += 2) {
      simd::store(to + j, simd::loadAs<double>(after + j) - simd::loadAs<double>(before + j));
    }
    if (j < cols) to[j] = double{after[j]} - before[j];
  }
  return steps;
}

/// z = (x − centre) · factor for each column, in the arithmetic of S.
template <class S>
class Centring {
 public:
  Centring(const Vector& centre, const Vector& factor)
      : high_(centre.transpose().cast<S>()),
        low_((centre.transpose() - high_.template cast<double>()).template cast<S>()),
        factor_(factor.transpose().cast<S>()) {}

  /// `x` holds the columns from `firstColumn` on.
  template <class T>
  void apply(Span<S> z, const View<T>& x, Index firstColumn = 0) const {
    constexpr Index kStep = simd::kLanes<S>;
    const S* high = high_.data() + firstColumn;
    const S* low = low_.data() + firstColumn;
    const S* factor = factor_.data() + firstColumn;
    const Index cols = x.cols();
    for (Index i = 0; i < x.rows(); ++i) {
      const T* from = x.data() + i * x.outerStride();
      S* to = z.data() + i * z.outerStride();
      Index j = 0;
      for (; j + kStep <= cols; j += kStep) {
        const simd::Pack<S> centred =
            simd::loadAs<S>(from + j) - simd::load(high + j) - simd::load(low + j);
        simd::store(to + j, centred * simd::load(factor + j));
      }
      for (; j < cols; ++j) to[j] = (static_cast<S>(from[j]) - high[j] - low[j]) * factor[j];
    }
  }

  template <class T>
  [[nodiscard]] Rows<S> of(const View<T>& x, Index firstColumn = 0) const {
    Rows<S> z(x.rows(), x.cols());
    apply<T>(z, x, firstColumn);
    return z;
  }

  /// Columns × rows.
  template <class T>
  [[nodiscard]] Rows<S> transposed(const View<T>& x) const {
    const Index rows = x.rows();
    const Index stride = x.outerStride();
    Rows<S> z(x.cols(), rows);
    for (Index j = 0; j < x.cols(); ++j) {
      const T* from = x.data() + j;
      S* to = z.row(j).data();
      const auto high = simd::splat(high_[j]);
      const auto low = simd::splat(low_[j]);
      const auto factor = simd::splat(factor_[j]);
      Index i = 0;
      for (; i + simd::kLanes<S> <= rows; i += simd::kLanes<S>) {
        simd::store(to + i, (simd::gather<S>(from + i * stride, stride) - high - low) * factor);
      }
      for (; i < rows; ++i)
        to[i] = (static_cast<S>(from[i * stride]) - high[0] - low[0]) * factor[0];
    }
    return z;
  }

 private:
  // The centre is split in two, since a float cannot hold it when it is far from zero.
  Row<S> high_;
  Row<S> low_;
  Row<S> factor_;
};

}  // namespace lf

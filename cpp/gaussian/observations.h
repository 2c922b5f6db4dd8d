// The rows that EM passes over again and again, whatever their precision.
#pragma once

#include <functional>

#include "stats/moments.h"

namespace lf {

/// (x − origin) / scale, a block at a time, with NaN in the gaps.
struct Observations {
  Index rows;
  Index cols;
  std::function<Matrix(Range)> block;

  /// `x` must outlive the result.
  template <class T>
  static Observations of(const View<T>& x, const Vector& origin, const Vector& scale) {
    const Row<double> centre = origin.transpose();
    const Row<double> factors = scale.cwiseInverse().transpose();
    return {x.rows(), x.cols(), [&x, centre, factors](Range range) {
              Matrix z = x.middleRows(range.first, range.count).template cast<double>();
              for (auto row : z.rowwise()) row = (row - centre).cwiseProduct(factors);
              return z;
            }};
  }

  template <class T>
  static Observations standardized(const View<T>& x, const ColumnSummary& columns) {
    return of<T>(x, columns.mean, columns.variance.cwiseSqrt());
  }

  [[nodiscard]] Blocks blocks() const { return Blocks::ofRows(rows, cols); }

  /// Evenly spaced rows with zeros in the gaps, few enough to copy: for a starting point.
  [[nodiscard]] Matrix filledSample(Index atLeast) const {
    constexpr Index kMostEntries = 1 << 19;
    const Index count = std::min(rows, std::max(atLeast, kMostEntries / cols));
    Matrix sample(count, cols);
    for (Index i = 0; i < count; ++i) sample.row(i) = block({i * (rows / count), 1});
    return sample.array().isNaN().select(0, sample);
  }
};

}  // namespace lf

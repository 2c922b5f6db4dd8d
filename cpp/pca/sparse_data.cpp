// Taking a mean out of a product cancels digits. A column with a zero in it has its mean within √n
// deviations of zero, so the loss is small. One with none, such as a date, is shifted in place.
#include "pca/sparse_data.h"

#include <array>

#include "runtime/parallel.h"

namespace lf {

template <class T>
SparseData::SparseData(SparseRows<T>& x)
    : product_([&x](const Matrix& b, bool transposed, Index stride) {
        return transposed ? transposedSparseProduct(x, b) : sparseProduct(x, b, stride);
      }),
      readRow_([&x](Index i, Entries& row) {
        row.indices = x.indices.data() + x.rowOffsets[i];
        row.values.resize(x.rowOffsets[i + 1] - x.rowOffsets[i]);
        std::copy_n(x.values.data() + x.rowOffsets[i], row.values.size(), row.values.data());
      }),
      rows_(x.rows()),
      precision_(kEpsilon<T>),
      counts_(Vector::Zero(x.cols)),
      shift_(counts_),
      offset_(counts_),
      factors_(Vector::Ones(x.cols)) {
  x.requireComplete();
  if (rows_ == 0) return;
  double* counts = counts_.data();
  for (const Index j : x.indices) ++counts[j];
  bool isShifted = false;
  x.forEachInRow(0, [&](Index j, double value) {
    if (counts[j] < static_cast<double>(rows_)) return;
    shift_[j] = value;
    offset_[j] = -value;
    isShifted = true;
  });
  for (Index at = 0; isShifted && at < x.nonzeros(); ++at) {
    x.values[at] -= static_cast<T>(shift_[x.indices[at]]);
  }
}

ColumnSummary SparseData::summarize() const {
  const auto n = static_cast<double>(rows_);
  ColumnSummary columns{n, Vector::Zero(cols()), Vector::Zero(cols()), precision_};
  double* mean = columns.mean.data();
  double* variance = columns.variance.data();
  const auto forEachEntry = [&](const auto& use) {
    Entries row;
    for (Index i = 0; i < rows_; ++i) {
      readRow_(i, row);
      const std::int32_t* column = row.indices;
      for (const double value : row.values) use(*column++, value);
    }
  };
  forEachEntry([=](Index j, double value) { mean[j] += value; });
  for (Index j = 0; j < cols(); ++j) mean[j] /= n;
  forEachEntry([=](Index j, double value) { variance[j] += square(value - mean[j]); });
  for (Index j = 0; j < cols(); ++j) {
    variance[j] = (variance[j] + (n - counts_[j]) * square(mean[j])) / n;
    const bool isTiny = variance[j] < kLeastVariance && mean[j] != 0;
    if (isTiny || !(variance[j] <= kMostVariance)) refuseSpread(j, isTiny);
    mean[j] += shift_[j];
  }
  return columns;
}

SparseData SparseData::standardized(const Vector& centre, Vector factors) const {
  SparseData result = *this;
  result.offset_ = centre - shift_;
  result.factors_ = std::move(factors);
  return result;
}

// V Zᵀ = (Y F Vᵀ − 1 offsetᵀ F Vᵀ)ᵀ, and U Z = (F Yᵀ Uᵀ − F offset 1ᵀ Uᵀ)ᵀ.
Matrix SparseData::multiply(const Matrix& vectors, bool transposed, Index stride) const {
  constexpr Index kWidth = 8;  // So few vectors at a time stay in the cache.
  const Index length = vectors.cols();
  Matrix result(vectors.rows(), transposed ? cols() : divideRoundingUp(rows(), stride));
  for (const Range some : Blocks{vectors.rows(), kWidth}) {
    Matrix b(length, roundUp(some.count, 2));
    std::array<double, kWidth> sums{};
    for (Index i = 0; i < length; ++i) {
      const double factor = transposed ? 1 : factors_[i];
      const double offset = transposed ? 1 : offset_[i];
      b(i, b.cols() - 1) = 0;
      for (Index c = 0; c < some.count; ++c) {
        b(i, c) = factor * vectors(some.first + c, i);
        sums[c] += offset * b(i, c);
      }
    }
    const Matrix image = product_(b, transposed, stride);
    for (Index i = 0; i < result.cols(); ++i) {
      const double factor = transposed ? factors_[i] : 1;
      const double offset = transposed ? offset_[i] : 1;
      for (Index c = 0; c < some.count; ++c)
        result(some.first + c, i) = factor * (image(i, c) - offset * sums[c]);
    }
  }
  return result;
}

Matrix SparseData::scores(const Matrix& v, Index stride) const {
  return multiply(v, false, stride);
}

Matrix SparseData::combineRows(const Matrix& u) const { return multiply(u, true, 1); }

Matrix SparseData::secondMoments(const Matrix& vectors, bool gram) const {
  Matrix image = multiply(multiply(vectors, gram, 1), !gram, 1);
  image /= static_cast<double>(rows_);
  return image;
}

Vector SparseData::squaredLengths(Index stride) const {
  double ofZeros = 0;
  for (Index j = 0; j < cols(); ++j) ofZeros += square(factors_[j] * offset_[j]);
  Vector lengths(divideRoundingUp(rows(), stride));
  Entries row;
  for (Index i = 0; i < lengths.size(); ++i) {
    readRow_(i * stride, row);
    double sum = ofZeros;
    for (std::size_t at = 0; at < row.values.size(); ++at) {
      const Index j = row.indices[at];
      sum += square(factors_[j]) * row.values[at] * (row.values[at] - 2 * offset_[j]);
    }
    lengths[i] = sum;
  }
  return lengths;
}

template SparseData::SparseData(SparseRows<float>&);
template SparseData::SparseData(SparseRows<double>&);

}  // namespace lf

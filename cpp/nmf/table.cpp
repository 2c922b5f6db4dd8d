#include "nmf/table.h"

#include "linalg/products.h"
#include "linalg/transpose.h"
#include "runtime/error.h"
#include "runtime/finite.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

[[noreturn]] void refuseNegative(Index row, Index column, double value) {
  throw RowError("non-finite", row,
                 text(", ", nameColumn(column), " is ", value,
                      ", and NMF needs entries of 0 or more. Do not centre the data; or use "
                      "SparseCoding with nonnegative: true, which takes any sign."));
}

}  // namespace

template <class T>
void Line::readDense(const T* first, Index stride, Index count) {
  indices.clear();
  values.clear();
  omitsZeros = false;
  for (std::int32_t j = 0; j < count; ++j, first += stride) {
    if (std::isnan(*first)) continue;
    indices.push_back(j);
    values.push_back(*first);
  }
}

template <class T>
void Line::readSparse(const SparseRows<T>& x, Index row) {
  indices.clear();
  values.clear();
  omitsZeros = true;
  x.forEachInRow(row, [&](std::int32_t j, double value) {
    indices.push_back(j);
    values.push_back(value);
  });
}

template <class T>
bool requireNonnegative(const Rows<T>& x) {
  const bool gaps = hasGaps<T>(x);
  for (Index at = 0; at < x.size(); ++at) {
    if (x.data()[at] < 0) refuseNegative(at / x.cols(), at % x.cols(), x.data()[at]);
  }
  return gaps;
}

template <class T>
void requireNonnegative(const SparseRows<T>& x) {
  x.requireComplete();
  for (Index i = 0; i < x.rows(); ++i) {
    x.forEachInRow(i, [&](Index j, T value) {
      if (value < 0) refuseNegative(i, j, value);
    });
  }
}

template <class T>
void NonnegativeTable::store(const T* from, float* to, Index count) {
  T largest = 0;
  for (Index at = 0; at < count; ++at) largest = from[at] > largest ? from[at] : largest;
  if (largest == 0) refuse("rank", "Every entry is 0, so there is nothing to factor.");
  unit = largest;
  requireNoOverflow(unit > 1e-100 && unit < 1e100);
  const double factor = 1 / unit;
  double total = 0;
  double squares = 0;
  Index positive = 0;
  for (Index at = 0; at < count; ++at) {
    const double value = to[at] = static_cast<float>(from[at] * factor);
    if (std::isnan(value)) continue;
    total += value;
    squares += value * value;
    positive += value > 0 ? 1 : 0;
  }
  sum = total;
  sumOfSquares = squares;
  nonzeros = static_cast<double>(positive);
}

template <class T>
NonnegativeTable::NonnegativeTable(Rows<T> x)
    : hasGaps(requireNonnegative(x)), rows_(x.rows()), cols_(x.cols()) {
  if (hasGaps) requireObservedColumns<T>(x);
  const T* from = x.data();
  if constexpr (std::is_same_v<T, float>) {
    dense_.swap(x);
  } else {
    dense_.resize(rows_, cols_);
  }
  store(from, dense_.data(), dense_.size());
  if (hasGaps) findColumnMeans();
}

template <class T>
NonnegativeTable::NonnegativeTable(SparseRows<T> x) : rows_(x.rows()), cols_(x.cols) {
  requireNonnegative(x);
  const T* from = x.values.data();
  byRow_ = {cols_, {}, std::move(x.indices), std::move(x.rowOffsets)};
  if constexpr (std::is_same_v<T, float>) {
    byRow_.values.swap(x.values);
  } else {
    byRow_.values.resize(x.values.size());
  }
  store(from, byRow_.values.data(), byRow_.nonzeros());
}

void NonnegativeTable::findColumnMeans() {
  columnMeans_.setZero(cols_);
  Line line;
  for (Index j = 0; j < cols_; ++j) {
    read(Side::kColumns, j, line);
    for (const double value : line.values) columnMeans_[j] += value;
    columnMeans_[j] /= static_cast<double>(line.values.size());
  }
}

template <class S>
Rows<S> NonnegativeTable::denseTimes(Side side, const Rows<S>& factor) const {
  const Index k = factor.rows();
  const bool forRows = side == Side::kRows;
  Rows<S> result = Rows<S>::Zero(k, forRows ? rows_ : 0);
  const auto addBlock = [&](Matrix& total, Range range) {
    const float* from = dense_.row(range.first).data();
    Rows<S> copy;
    const S* entries = nullptr;
    if constexpr (std::is_same_v<S, float>) entries = hasGaps ? nullptr : from;
    if (!entries) {
      copy.resize(range.count, cols_);
      entries = copy.data();
      for (Index at = 0; at < copy.size(); ++at)
        copy.data()[at] =
            std::isnan(from[at]) ? static_cast<S>(columnMeans_[at % cols_]) : from[at];
    }
    const Eigen::Map<const Rows<S>> block(entries, range.count, cols_);
    if (forRows)
      return addRowProducts<S>(result.middleCols(range.first, range.count), factor, block);
    addInDouble<S>(total, product<S>(factor.middleCols(range.first, range.count), block));
  };
  const Index width = forRows ? 0 : cols_;
  const Blocks blocks{rows_, std::clamp<Index>(65536 / cols_ / 16 * 16, 64, 256)};
  const auto total = sumOverBlocks<Matrix>(blocks, Matrix::Zero(k, width), k * width, addBlock);
  if (!forRows) result = total.template cast<S>();
  return result;
}

template <class S>
Rows<S> NonnegativeTable::times(Side side, const Rows<S>& factor) const {
  if (dense_.size() > 0) return denseTimes(side, factor);
  const Index k = factor.rows();
  Rows<S> padded = Rows<S>::Zero(roundUp(k, 16 / sizeof(S)), factor.cols());
  std::copy_n(factor.data(), factor.size(), padded.data());
  padded = transposed<S>(padded);
  padded =
      side == Side::kRows ? sparseProduct(byRow_, padded) : transposedSparseProduct(byRow_, padded);
  return transposed<S>(padded.middleCols(0, k));
}

void NonnegativeTable::indexColumns() {
  if (dense_.size() > 0) return;
  byColumn_ = transposedCompressed(byRow_, cols_);
  byColumn_.cols = rows_;
}

void NonnegativeTable::read(Side side, Index index, Line& line) const {
  const bool isRow = side == Side::kRows;
  if (dense_.size() == 0) return line.readSparse(isRow ? byRow_ : byColumn_, index);
  line.readDense(dense_.data() + index * (isRow ? cols_ : 1), isRow ? 1 : cols_,
                 count(opposite(side)));
}

template void Line::readDense(const double*, Index, Index);
template void Line::readSparse(const SparseRows<double>&, Index);
template bool requireNonnegative(const Rows<double>&);
template void requireNonnegative(const SparseRows<double>&);
template NonnegativeTable::NonnegativeTable(Rows<float>);
template NonnegativeTable::NonnegativeTable(Rows<double>);
template NonnegativeTable::NonnegativeTable(SparseRows<float>);
template NonnegativeTable::NonnegativeTable(SparseRows<double>);
template Rows<float> NonnegativeTable::times(Side, const Rows<float>&) const;
template Rows<double> NonnegativeTable::times(Side, const Rows<double>&) const;

}  // namespace lf

#include "stats/column_summary.h"

#include <array>

#include "linalg/simd.h"
#include "runtime/error.h"
#include "runtime/finite.h"
#include "runtime/parallel.h"

namespace lf {

bool ColumnSummary::isConstant(Index column) const {
  return std::sqrt(variance[column]) <= precision * std::abs(mean[column]);
}

Indices ColumnSummary::constantColumns() const {
  Indices constant;
  for (Index j = 0; j < mean.size(); ++j) {
    if (isConstant(j)) constant.push_back(j);
  }
  return constant;
}

Vector ColumnSummary::standardizer() const {
  Vector factors = variance.array().rsqrt();
  for (const Index j : constantColumns()) factors[j] = 0;
  return factors;
}

Vector ColumnSummary::roundingVariance() const {
  // Floats have usually been through some arithmetic. Doubles have digits to spare for that.
  const double share = square(precision) + (precision > 1e-8 ? square(8 * kEpsilon<float>) : 0);
  return (precision * mean).array().square() / 2 + share * variance.array();
}

Vector sampledCentre(Index rows, const std::function<Row<double>(Index)>& rowAt) {
  constexpr Index kMostRows = 64;
  const Index count = std::min(rows / 16 + 1, kMostRows);
  const Row<double> origin = rowAt(0);
  Row<double> offset = Row<double>::Zero(origin.size());
  for (Index i = 1; i < count; ++i) offset += rowAt(i * (rows / count)) - origin;
  return (origin + offset / static_cast<double>(count)).transpose();
}

void refuseSpread(Index column, bool isTiny) {
  refuse("non-finite", "The values in ", nameColumn(column), " are too ",
         isTiny ? "small" : "large",
         ": a spread must lie between 1e-60 and 1e60. Rescale the data.");
}

template <class T>
void requireUsableSpreads(const ColumnSummary& columns, const View<T>& x) {
  requireFiniteResult<T>(columns.variance.allFinite() && columns.mean.allFinite(), x);
  for (Index j = 0; j < x.cols(); ++j) {
    const double variance = columns.variance[j];
    const bool tiny =
        variance < kLeastVariance && std::abs(columns.mean[j]) < 1e-44 &&
        (x.col(j).array().template cast<double>() - columns.mean[j]).abs().cwiseGreater(0).any();
    if (tiny || variance > kMostVariance) refuseSpread(j, tiny);
  }
}

template <class T>
ColumnSummary summarizeObserved(const View<T>& x) {
  requireObservedColumns<T>(x);
  const Index d = x.cols();
  // Welford's update, which keeps a constant column exact.
  ColumnSummary columns{static_cast<double>(x.rows()), Vector::Zero(d), Vector::Zero(d),
                        kEpsilon<T>};
  Vector counts = Vector::Zero(d);
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index j = 0; j < d; ++j) {
      if (std::isnan(x(i, j))) continue;
      const double step = x(i, j) - columns.mean[j];
      columns.mean[j] += step / ++counts[j];
      columns.variance[j] += step * (x(i, j) - columns.mean[j]);
    }
  }
  columns.variance = columns.variance.cwiseQuotient(counts).cwiseMin(1e300);
  requireUsableSpreads<T>(columns, x);
  return columns;
}

template <class T>
ColumnSummary measureColumns(const View<T>& x) {
  const Index d = x.cols();
  const Vector centre = sampledCentre<T>(x);
  // The rows of `sums` are Σ z and Σ z².
  const auto addBlock = [&](Matrix& sums, Range range) {
    // Strips of columns, so that the sums stay in registers over the block's rows.
    constexpr Index kPacks = 4;
    const T* top = x.row(range.first).data();
    const Index stride = x.outerStride();
    Index j = 0;
    for (; j + 2 * kPacks <= d; j += 2 * kPacks) {
      std::array<simd::Doubles, kPacks> first{};
      std::array<simd::Doubles, kPacks> second{};
      for (Index i = 0; i < range.count; ++i) {
#pragma GCC unroll 4
        for (Index p = 0; p < kPacks; ++p) {
          const auto z =
              simd::loadAs<double>(top + i * stride + j + 2 * p) - simd::load(&centre[j + 2 * p]);
          first[p] += z;
          second[p] = simd::madd(z, z, second[p]);
        }
      }
      simd::addScaled(&sums(0, j), 1.0, std::bit_cast<std::array<double, 2 * kPacks>>(first).data(),
                      2 * kPacks);
      simd::addScaled(&sums(1, j), 1.0,
                      std::bit_cast<std::array<double, 2 * kPacks>>(second).data(), 2 * kPacks);
    }
    for (; j < d; ++j) {
      const auto z =
          x.col(j).segment(range.first, range.count).array().template cast<double>() - centre[j];
      sums(0, j) += z.sum();
      sums(1, j) += z.square().sum();
    }
  };
  const auto n = static_cast<double>(x.rows());
  const Matrix means =
      sumOverBlocks<Matrix>(Blocks::ofRows(x.rows(), d), Matrix::Zero(2, d), d, addBlock) / n;
  return {n, centre + means.row(0).transpose(),
          (means.row(1) - means.row(0).cwiseAbs2()).cwiseAbs(), kEpsilon<T>};
}

template void requireUsableSpreads(const ColumnSummary&, const View<float>&);
template void requireUsableSpreads(const ColumnSummary&, const View<double>&);
template ColumnSummary summarizeObserved(const View<float>&);
template ColumnSummary summarizeObserved(const View<double>&);
template ColumnSummary measureColumns(const View<float>&);
template ColumnSummary measureColumns(const View<double>&);

}  // namespace lf

// Sums of products are taken about a centre that lies near the mean, estimated from a sample of
// the rows. That is as accurate as two passes, however far the data lies from zero.
#include "numerics/moments.h"

#include <array>

#include "numerics/centring.h"
#include "numerics/decompositions.h"
#include "numerics/error.h"
#include "numerics/finite.h"
#include "numerics/products.h"

namespace lf {
namespace {

constexpr Index kSampledRows = 64;

/// Σ w, Σ w z and Σ w z zᵀ (or its diagonal, as one row), for centred rows z.
struct Sums {
  double weight = 0;
  Row<double> first;
  Matrix second;

  Sums& operator+=(const Sums& other) {
    weight += other.weight;
    first += other.first;
    second += other.second;
    return *this;
  }
};

/// The mean of evenly spaced rows. In a constant column it is that constant, to the last bit.
template <class RowAt>
Vector sampledCentre(Index rows, const RowAt& rowAt) {
  const Index count = std::min(rows / 16 + 1, kSampledRows);
  const Row<double> origin = rowAt(0);
  Row<double> offset = Row<double>::Zero(origin.size());
  for (Index i = 1; i < count; ++i) offset += rowAt(i * (rows / count)) - origin;
  return (origin + offset / static_cast<double>(count)).transpose();
}

template <class T>
Vector sampledCentre(const View<T>& x) {
  return sampledCentre(x.rows(), [&](Index i) { return x.row(i).template cast<double>(); });
}

template <class S>
Row<double> columnSums(const Rows<S>& z, const Row<S>& weights) {
  Row<S> sums = Row<S>::Zero(z.cols());
  addCombination<S>(sums.data(), weights.data(), z);
  return sums.template cast<double>();
}

/// `centredBlock` gives rows less `centre`.
template <class S>
Moments accumulate(Index rows, const Vector& centre, double decay,
                   const std::function<Rows<S>(Range)>& centredBlock) {
  const Index d = centre.size();
  requireDecomposable(d, "The covariance");
  const Blocks blocks{rows, std::is_same_v<S, float> ? 1024 : d < 16 ? 512 : 256};
  const auto addBlock = [&](Sums& sums, Range range) {
    Rows<S> z = centredBlock(range);
    Row<S> roots = Row<S>::Ones(range.count);
    for (Index i = 0; decay < 1 && i < range.count; ++i) {
      const auto age = static_cast<double>(rows - 1 - range.first - i);
      z.row(i) *= roots[i] = static_cast<S>(std::pow(decay, age / 2));
    }
    sums.weight += roots.squaredNorm();
    sums.first += columnSums(z, roots);
    if constexpr (std::is_same_v<S, double>) {
      addGram<double>(sums.second, z);
    } else {
      Rows<S> gram = Rows<S>::Zero(d, d);
      addGram<S>(gram, z);
      sums.second += gram.template cast<double>();
    }
  };
  Sums sums =
      sumOverBlocks(blocks, Sums{0, Row<double>::Zero(d), Matrix::Zero(d, d)}, d * d, addBlock);
  const Row<double> offset = sums.first / sums.weight;
  for (Index j = 0; j < d; ++j) {
    sums.second.row(j) = sums.second.row(j) / sums.weight - offset[j] * offset;
    sums.second(j, j) = std::max(sums.second(j, j), 0.0);
  }
  mirrorLower(sums.second);
  return {sums.weight, centre + offset.transpose(), std::move(sums.second)};
}

/// Forgetting shrinks a column that has stopped moving for ever, so at some point it is constant.
Moments withoutFadedColumns(Moments moments) {
  for (Index j = 0; j < moments.mean.size(); ++j) {
    if (!(moments.covariance(j, j) < 1e-120)) continue;
    moments.covariance.row(j).setZero();
    moments.covariance.col(j).setZero();
  }
  return moments;
}

/// Refuses spreads whose squares, or products of those with a count, leave double's range.
template <class T>
void requireUsableSpreads(const ColumnSummary& columns, const View<T>& x) {
  requireFiniteResult<T>(columns.variance.allFinite() && columns.mean.allFinite(), x);
  for (Index j = 0; j < x.cols(); ++j) {
    const double variance = columns.variance[j];
    const bool tiny =
        variance < 1e-120 && std::abs(columns.mean[j]) < 1e-44 &&
        (x.col(j).array().template cast<double>() - columns.mean[j]).abs().cwiseGreater(0).any();
    if (!tiny && variance <= 1e120) continue;
    throw Error("non-finite",
                text("The values in ", nameColumn(j), " are too ", tiny ? "small" : "large",
                     ": a spread must lie between 1e-60 and 1e60. Rescale the data."));
  }
}

}  // namespace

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
  // Floats have usually been through arithmetic at a larger size, as when an offset was taken off.
  const double share = precision > 1e-8 ? std::max(2e-8, square(precision)) : square(precision);
  return (precision * mean).array().square() / 2 + share * variance.array();
}

Matrix Moments::correlation() const {
  const Vector factors = columns().standardizer();
  return factors.asDiagonal() * covariance * factors.asDiagonal();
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
ColumnSummary summarizeColumns(const View<T>& x) {
  const Index d = x.cols();
  const Vector centre = sampledCentre<T>(x);
  const auto addBlock = [&](Sums& sums, Range range) {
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
      simd::addScaled(&sums.first[j], 1.0,
                      std::bit_cast<std::array<double, 2 * kPacks>>(first).data(), 2 * kPacks);
      simd::addScaled(&sums.second(0, j), 1.0,
                      std::bit_cast<std::array<double, 2 * kPacks>>(second).data(), 2 * kPacks);
    }
    for (; j < d; ++j) {
      const auto z =
          x.col(j).segment(range.first, range.count).array().template cast<double>() - centre[j];
      sums.first[j] += z.sum();
      sums.second(0, j) += z.square().sum();
    }
  };
  const Sums sums = sumOverBlocks(Blocks::ofRows(x.rows(), d),
                                  Sums{0, Row<double>::Zero(d), Matrix::Zero(1, d)}, d, addBlock);
  const auto n = static_cast<double>(x.rows());
  const Vector offset = sums.first.transpose() / n;
  const Vector variance = sums.second.row(0).transpose() / n - offset.cwiseAbs2();
  const ColumnSummary columns{n, centre + offset, variance.cwiseAbs(), kEpsilon<T>};
  requireUsableSpreads<T>(columns, x);
  return columns;
}

template <class T, class S>
Moments momentsOf(const View<T>& x, double decay) {
  // With forgetting, only the latest rows say where the mean is.
  const double remembered = std::min(static_cast<double>(x.rows()), std::ceil(1 / (1 - decay)));
  const Vector centre = sampledCentre<T>(x.bottomRows(static_cast<Index>(remembered)));
  const Centring<S> centring(centre, Vector::Ones(x.cols()));
  Moments moments = accumulate<S>(x.rows(), centre, decay, [&](Range range) {
    return centring.template of<T>(x.middleRows(range.first, range.count));
  });
  moments.precision = kEpsilon<T>;
  if (decay < 1 && moments.covariance.allFinite() && moments.covariance.maxCoeff() <= 1e120) {
    return withoutFadedColumns(std::move(moments));
  }
  requireUsableSpreads<T>(moments.columns(), x);
  return moments;
}

Moments momentsOfMadeRows(Index rows, Index cols, const std::function<Matrix(Range)>& make) {
  const Vector centre = sampledCentre(rows, [&](Index i) { return make({i, 1}); });
  const Centring<double> centring(centre, Vector::Ones(cols));
  return accumulate<double>(rows, centre, 1, [&](Range range) {
    Matrix block = make(range);
    centring.apply<double>(block, block);
    return block;
  });
}

Matrix secondMomentOfMadeRows(Index rows, Index cols, const std::function<Matrix(Range)>& make) {
  const auto addBlock = [&](Matrix& sum, Range range) { addGram<double>(sum, make(range)); };
  auto sum = sumOverBlocks<Matrix>({rows, cols < 16 ? 512 : 256}, Matrix::Zero(cols, cols),
                                   cols * cols, addBlock);
  mirrorLower(sum);
  return sum / static_cast<double>(rows);
}

Moments merge(const Moments& a, const Moments& b) {
  if (a.count == 0) return b;
  const double share = b.count / (a.count + b.count);
  const Vector step = b.mean - a.mean;
  const Vector spread = std::sqrt(share * (1 - share)) * step;
  return withoutFadedColumns(
      {a.count + b.count, a.mean + share * step,
       (1 - share) * a.covariance + share * b.covariance + spread.lazyProduct(spread.transpose()),
       std::max(a.precision, b.precision)});
}

void requireCovariance(const Moments& moments) {
  Matrix correlation = moments.correlation();
  correlation.diagonal().array() += 1e-6;
  if (choleskyFactor(correlation)) return;
  throw Error("rank", text("The matrix is not a covariance: as correlations it has the eigenvalue ",
                           symmetricEigenvalues(moments.correlation()).minCoeff(),
                           ", and none may be negative. Look for a mistyped entry."));
}

template ColumnSummary summarizeObserved(const View<float>&);
template ColumnSummary summarizeObserved(const View<double>&);
template ColumnSummary summarizeColumns(const View<float>&);
template ColumnSummary summarizeColumns(const View<double>&);
template Moments momentsOf<float, float>(const View<float>&, double);
template Moments momentsOf<float, double>(const View<float>&, double);
template Moments momentsOf<double, double>(const View<double>&, double);

}  // namespace lf

// With P = C⁻¹ and the gaps m of a centred row set to zero,
//   E[xₘ] = −Pₘₘ⁻¹ (P x)ₘ,   Cov[xₘ] = Pₘₘ⁻¹,   log det Cₒₒ = log det C + log det Pₘₘ,
// so a row costs the cube of its gaps, not of its entries.
#include "gaussian/unrestricted.h"

#include <numbers>

#include "gaussian/em.h"
#include "gaussian/squarem.h"
#include "linalg/decompositions.h"
#include "linalg/products.h"
#include "linalg/small_inverse.h"

namespace lf {
namespace {

struct Sums : CentredSums {
  using CentredSums::CentredSums;
  double deviance = 0;

  Sums& operator+=(const Sums& other) {
    CentredSums::operator+=(other);
    deviance += other.deviance;
    return *this;
  }
};

void addBlock(Sums& sums, Matrix x, const Inverse& precision) {
  const Rows<bool> gaps = x.array().isNaN();
  x = gaps.select(0, x);
  const Matrix pulled = product<double>(x, precision.matrix);
  Indices missing;
  Matrix covariance;
  Vector pull;
  for (Index i = 0; i < x.rows(); ++i) {
    missing.clear();
    for (Index j = 0; j < x.cols(); ++j) {
      if (gaps(i, j)) missing.push_back(j);
    }
    const Index m = std::ssize(missing);
    if (m == x.cols()) continue;
    ++sums.weight;
    sums.deviance += precision.logDeterminant + x.row(i).dot(pulled.row(i));
    covariance.resize(m, m);
    pull.resize(m);
    for (Index a = 0; a < m; ++a) {
      pull[a] = pulled(i, missing[a]);
      for (Index b = 0; b < m; ++b) covariance(a, b) = precision.matrix(missing[a], missing[b]);
    }
    sums.deviance += invertInPlace(covariance.data(), m, m);
    for (Index a = 0; a < m; ++a) {
      x(i, missing[a]) = -simd::dot(covariance.row(a).data(), pull.data(), m);
      sums.deviance += x(i, missing[a]) * pull[a];
      for (Index b = 0; b <= a; ++b) sums.second(missing[a], missing[b]) += covariance(a, b);
    }
  }
  sums.first += x.colwise().sum();
  addGram<double>(sums.second, x);
}

Sums sumsOf(const Observations& data, const Row<double>& mean, const Inverse& precision) {
  const Index d = data.cols;
  return sumOverBlocks(data.blocks(), Sums(d), d * d, [&](Sums& part, Range range) {
    addBlock(part, data.block(range).rowwise() - mean, precision);
  });
}

/// A point is the covariance with the mean as one more row.
Eigen::Map<const Matrix> parameters(const Vector& point, Index d) {
  return {point.data(), d + 1, d};
}

EmStep step(const Observations& data, const Vector& point, double& count) {
  const Index d = data.cols;
  const Row<double> mean = parameters(point, d).row(d);
  const auto precision = invertPositiveDefinite(parameters(point, d).topRows(d));
  if (!precision) return {-kInfinity, point};
  Sums sums = sumsOf(data, mean, *precision);
  if (!std::isfinite(sums.deviance)) return {-kInfinity, point};
  count = sums.weight;
  const double logLikelihood = -sums.deviance / (2 * count);
  const Moments moments = std::move(sums).momentsAbout(mean.transpose());
  Matrix next(d + 1, d);
  next << moments.covariance, moments.mean.transpose();
  return {logLikelihood, next.reshaped<Eigen::RowMajor>()};
}

}  // namespace

template <class T>
std::optional<EstimatedMoments> unrestrictedMoments(const View<T>& x, const ColumnSummary& observed,
                                                    const Headway& headway) {
  const Index d = x.cols();
  if (x.rows() <= d || !observed.constantColumns().empty()) return std::nullopt;
  // With few rows and many gaps the likelihood has no bound, and EM heads for a singular matrix.
  const Vector counts = observedCounts<T>(x);
  const auto columns = static_cast<double>(d);
  const double seen = counts.mean() / observed.count;
  if (counts.minCoeff() <= columns ||
      (seen < 0.97 && observed.count * square(seen) < 3 * columns)) {
    return std::nullopt;
  }
  requireDecomposable(d, "The covariance");
  const Vector scale = observed.variance.cwiseSqrt();
  const auto data = Observations::of<T>(x, observed.mean, scale);
  double count = 0;
  const EmProblem problem{
      .step = [&](const Vector& point) { return step(data, point, count); },
      .onStep = [&](const Vector&, double, double fraction) { headway.reach(fraction); }};
  const Matrix start = Matrix::Identity(d + 1, d);
  const EmResult result = accelerateEm(problem, start.reshaped<Eigen::RowMajor>(), {500, 1e-8});

  const Matrix estimate = parameters(result.point, d);
  if (!isConverged(result.termination) ||
      symmetricEigenvalues(estimate.topRows(d)).minCoeff() < 1e-8)
    return std::nullopt;
  const Moments moments{count, observed.mean + scale.cwiseProduct(estimate.row(d).transpose()),
                        scale.asDiagonal() * estimate.topRows(d) * scale.asDiagonal(),
                        observed.precision};

  // The steps leave out −½ log 2π for each entry, and are in standardized units.
  const double entries = seen * static_cast<double>(x.size()) / count;
  const double constant = logJacobian<T>(x, scale) * observed.count / count -
                          entries * std::log(2 * std::numbers::pi) / 2;
  return EstimatedMoments{moments, PairCounts(data),
                          GapEvidence{result.logLikelihood + constant, constant - entries / 2}};
}

SplitRows::SplitRows(const Matrix& x, const ColumnSummary& columns) {
  const Index d = x.cols();
  const Vector factors = columns.standardizer();
  // Complete rows fill it from the top, and the others from the bottom.
  Matrix z(x.rows(), d);
  CentredSums sums(d);
  Index complete = 0;
  for (Index i = 0, gappy = 0; i < x.rows(); ++i) {
    const double* row = x.row(i).data();
    const bool hasGap = std::isnan(simd::dot(row, factors.data(), d));
    double* to = z.row(hasGap ? x.rows() - ++gappy : complete++).data();
    for (Index j = 0; j < d; ++j) to[j] = (row[j] - columns.mean[j]) * factors[j];
    if (!hasGap) simd::addScaled(sums.first.data(), 1.0, to, d);
  }
  for (const Range range : Blocks{complete, 256}) {
    addGram<double>(sums.second, z.middleRows(range.first, range.count));
  }
  gappy_ = z.middleRows(complete, x.rows() - complete);
  sums.weight = std::max(static_cast<double>(complete), 1.0);
  complete_ = std::move(sums).momentsAbout(Vector::Zero(d));
  complete_.count = static_cast<double>(complete);
}

SplitRows::Expected SplitRows::expectedUnder(const Vector& mean, const Inverse& precision) const {
  const Index d = mean.size();
  const Observations gappy{gappy_.rows(), d, [this](Range range) -> Matrix {
                             return gappy_.middleRows(range.first, range.count);
                           }};
  Sums sums = sumsOf(gappy, mean.transpose(), precision);
  const double count = complete_.count;
  sums.weight += count;
  sums.deviance += count * precision.logDeterminant;
  for (Index a = 0; a < d; ++a) {
    const double offset = complete_.mean[a] - mean[a];
    sums.first[a] += count * offset;
    for (Index b = 0; b < d; ++b) {
      const double second =
          count * (complete_.covariance(a, b) + offset * (complete_.mean[b] - mean[b]));
      sums.second(a, b) += second;
      sums.deviance += precision.matrix(a, b) * second;
    }
  }
  const double deviance = sums.deviance / sums.weight;
  return {std::move(sums).momentsAbout(mean), deviance};
}

std::optional<EstimatedMoments> pairwiseMoments(const Observations& data) {
  constexpr Index kMostColumns = 300;
  if (data.cols > kMostColumns) return std::nullopt;
  const Moments moments{static_cast<double>(data.rows), Vector::Zero(data.cols),
                        pairwiseCorrelations(data)};
  return EstimatedMoments{moments, PairCounts(data)};
}

template std::optional<EstimatedMoments> unrestrictedMoments(const View<float>&,
                                                             const ColumnSummary&, const Headway&);
template std::optional<EstimatedMoments> unrestrictedMoments(const View<double>&,
                                                             const ColumnSummary&, const Headway&);

}  // namespace lf

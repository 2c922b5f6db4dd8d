#include "pca/principal_axes.h"

#include "linalg/lanczos.h"
#include "linalg/products.h"
#include "linalg/simd.h"
#include "runtime/error.h"
#include "runtime/finite.h"
#include "stats/rounding.h"
#include "stats/whitening.h"

namespace lf {

PrincipalAxes::PrincipalAxes(ColumnSummary summary, Scaling scaling, bool centred)
    : columns(std::move(summary)), scale(columns.mean.size()), centred(centred) {
  const double correction = scaling == Scaling::kSample ? columns.count / (columns.count - 1) : 1;
  for (Index j = 0; j < scale.size(); ++j) {
    const bool isScaled = scaling != Scaling::kNone && !columns.isConstant(j);
    scale[j] = isScaled ? std::sqrt(columns.variance[j] * correction) : 1;
    if (centred) continue;
    columns.variance[j] += square(std::exchange(columns.mean[j], 0));
    requireNoOverflow(!(columns.variance[j] > kMostVariance));
  }
}

Vector PrincipalAxes::factors() const {
  Vector result = scale.cwiseInverse();
  for (const Index j : columns.constantColumns()) result[j] = 0;
  return result;
}

Vector PrincipalAxes::unitFactors() const {
  Vector result = factors();
  result *= 1 / std::sqrt(totalVariance());
  return result;
}

double PrincipalAxes::roundingVariance() const {
  return columns.roundingVariance().dot(factors().cwiseAbs2());
}

double PrincipalAxes::totalVariance() const { return columns.variance.dot(factors().cwiseAbs2()); }

Matrix PrincipalAxes::scaled(const Matrix& covariance) const {
  const Vector by = factors();
  return by.asDiagonal() * covariance * by.asDiagonal();
}

bool PrincipalAxes::resolves(const Eigenpairs& found, double range) const {
  return found.values.minCoeff() > range * found.values[0] + roundingVariance();
}

void PrincipalAxes::measureBeyond(Matrix symmetric, const Eigenpairs& leading) {
  const Index side = symmetric.rows();
  powersBeyond = {0, 0, 0};
  if (leading.values.size() == side) return;
  Matrix weighted = leading.vectors.transpose();
  for (Index i = 0; i < weighted.size(); ++i) weighted(i) *= -leading.values[i % weighted.cols()];
  addProduct<double>(symmetric, weighted, leading.vectors);
  symmetric /= totalVariance();
  const auto overlap = [](const Matrix& a, const Matrix& b) {
    return simd::dot(a.data(), b.data(), a.size());
  };
  // Σ λ³ / Σ λ² of what is left, R, is the mean of R along R z for random z. That saves a product
  // of large matrices, but is too rough for very wide data, whose eigenvalues are nearly equal.
  constexpr Index kProbes = 16;
  const bool probes = side > 6 * kProbes && features() < 8 * side;
  const Matrix along =
      probes ? rowProducts<double>(Random(kDefaultSeed).normals(kProbes, side), symmetric)
             : symmetric;
  const double squares = overlap(symmetric, symmetric);
  const double ratio = overlap(rowProducts<double>(along, symmetric), along) /
                       std::max(overlap(along, along), 1e-300);
  double sum = 0;
  for (Index j = 0; j < side; ++j) sum += symmetric(j, j);
  powersBeyond = {sum, squares, ratio * squares};
}

PrincipalAxes PrincipalAxes::with(Eigenpairs found, Index dataRank) && {
  rank = std::min(dataRank, found.values.size());
  found.values.tail(found.values.size() - rank).setZero();
  pairs = {found.values.cwiseMax(0), std::move(found.vectors)};
  return std::move(*this);
}

Moments aboutZero(Moments moments) {
  const Eigen::Map<const Matrix> mean(moments.mean.data(), 1, moments.mean.size());
  addProduct<double>(moments.covariance, moments.mean, mean);
  moments.mean.setZero();
  return moments;
}

PrincipalAxes principalAxes(const Moments& moments, const AxesRequest& request) {
  requireRows(std::round(moments.count), 2, "A fit");
  PrincipalAxes axes(moments.columns(), request.scaling, request.centred);
  const Moments raw = request.centred ? Moments() : aboutZero(moments);
  const Moments& products = request.centred ? moments : raw;
  const Index d = axes.features();
  const Index most = request.count.value_or(d);
  if (most > d) requireRank(most, Whitening(products).rank());
  Matrix covariance = axes.scaled(products.covariance);
  Eigenpairs pairs = leadingEigen(covariance, most);
  Index rank = most;
  const bool clear = pairs.values.minCoeff() > mostRoundingVariance(moments.steps, axes.factors());
  if (!clear || !axes.resolves(pairs)) {
    rank = std::min(most, Whitening(products).rank());
    requireRank(1, rank);
    if (most < d) pairs = symmetricEigen(covariance);
    if (!axes.resolves(pairs.leading(rank))) refineEigenpairs(covariance, pairs);
    pairs = pairs.leading(request.count.value_or(rank));
  }
  if (request.needsPowers) axes.measureBeyond(std::move(covariance), pairs.leading(rank));
  return std::move(axes).with(std::move(pairs), rank);
}

}  // namespace lf

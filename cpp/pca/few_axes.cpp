#include "pca/few_axes.h"

#include "linalg/centring.h"
#include "linalg/lanczos.h"
#include "linalg/products.h"
#include "stats/rough_correlation.h"

namespace lf {
namespace {

// The least share of the largest eigenvalue that each route resolves in float.
constexpr double kFloatDataRange = 1e-5;
constexpr double kFloatCovarianceRange = 1e-3;

/// The largest standard error that rounding to integers may give an eigenvalue, as a share of it.
constexpr double kRoughError = 1e-5;

/// V ↦ V ZᵀZ / n for the centred and scaled data Z, in the data's own precision.
template <class T>
SymmetricOperator covarianceOperator(const View<T>& x, const PrincipalAxes& axes) {
  const Index d = x.cols();
  const Vector factors = axes.factors();
  const double variance = axes.totalVariance();
  // Centring a block takes a third of the time. Data within ten spreads of zero is used as it lies
  // instead, and the mean is taken out of the products, for the loss of at most one digit.
  const bool near = axes.columns.mean.cwiseProduct(factors).squaredNorm() <= 100 * variance;
  const Matrix meanLeft = (near ? 1.0 : 0.0) * axes.columns.mean.transpose();
  const Centring<T> centring(axes.columns.mean, Vector::Ones(d));
  return [=, &x, &axes](const Matrix& v) -> Matrix {
    // Scores of unit size, so that no product leaves float's range.
    const Rows<T> directions = (v * factors.asDiagonal() / std::sqrt(variance)).template cast<T>();
    const Matrix offsets = rowProducts<double>(directions.template cast<double>(), meanLeft);
    const auto addRows = [&](Matrix& sum, const View<T>& z) {
      Rows<T> scores = (-offsets).cast<T>().replicate(1, z.rows());
      addRowProducts<T>(scores, directions, z);
      addInDouble<T>(sum.leftCols(d), product<T>(scores, z));
      sum.col(d) -= scores.template cast<double>().rowwise().sum();
    };
    const auto addBlock = [&](Matrix& sum, Range range) {
      const View<T> block = x.middleRows(range.first, range.count);
      near ? addRows(sum, block) : addRows(sum, centring.template of<T>(block));
    };
    auto sum = sumOverBlocks<Matrix>(Blocks::ofRows(x.rows(), d / 3), Matrix::Zero(v.rows(), d + 1),
                                     v.size(), addBlock);
    addProduct<double>(sum.leftCols(d), sum.rightCols(1), meanLeft);
    return sum.leftCols(d) * factors.asDiagonal() * (std::sqrt(variance) / axes.columns.count);
  };
}

}  // namespace

template <class T>
std::optional<Eigenpairs> axesByProducts(const View<T>& x, const PrincipalAxes& axes, Index count,
                                         Index maxProducts) {
  auto pairs = lanczos(covarianceOperator<T>(x, axes), x.cols(), count,
                       lanczosTolerance(kEpsilon<T>), maxProducts);
  const double range = std::is_same_v<T, float> ? kFloatDataRange : PrincipalAxes::kDoubleRange;
  if (pairs && !axes.resolves(*pairs, range)) pairs.reset();
  return pairs;
}

std::optional<Eigenpairs> axesByRoughCovariance(const View<float>& x, const PrincipalAxes& axes,
                                                Index count) {
  const Index d = x.cols();
  Vector spreads = axes.unitFactors();
  for (Index j = 0; j < d; ++j) {
    const double variance = axes.columns.variance[j];
    if (variance > 0 && (variance < 1e-70 || variance > 1e70)) return std::nullopt;
    spreads[j] *= std::sqrt(variance);
  }
  Rows<float> covariance = roughCorrelation(x, axes.columns);
  for (Index i = 0; i < d; ++i) {
    for (Index j = 0; j < d; ++j) covariance(i, j) *= static_cast<float>(spreads[i] * spreads[j]);
  }
  Eigenpairs pairs = leadingEigen<float>(covariance, count);
  // The rounding along an axis moves its variance by twice their covariance.
  for (Index c = 0; c < count; ++c) {
    double ofColumns = 0;
    for (Index j = 0; j < d; ++j) ofColumns += square(spreads[j] * pairs.vectors(c, j));
    const double error =
        2 * kRoughRounding * std::sqrt(ofColumns / (axes.columns.count * pairs.values[c]));
    if (!(error < kRoughError)) return std::nullopt;
  }
  pairs.values *= axes.totalVariance();
  if (!axes.resolves(pairs, kFloatCovarianceRange)) return std::nullopt;
  return pairs;
}

template std::optional<Eigenpairs> axesByProducts(const View<float>&, const PrincipalAxes&, Index,
                                                  Index);
template std::optional<Eigenpairs> axesByProducts(const View<double>&, const PrincipalAxes&, Index,
                                                  Index);

}  // namespace lf

#include "pca/few_axes.h"

#include "linalg/centring.h"
#include "linalg/lanczos.h"
#include "linalg/products.h"

namespace lf {
namespace {

// The least share of the largest eigenvalue that each route resolves in float.
constexpr double kFloatDataRange = 1e-5;
constexpr double kFloatCovarianceRange = 1e-3;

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

/// (Σ λ)² / Σ λ², from some of the rows: for two independent rows, E[(a · b)²] = Σ λ².
template <class T>
double effectiveRank(const View<T>& x, const PrincipalAxes& axes) {
  constexpr Index kRows = 48;
  const Eigen::Map<const Rows<T>, 0, Eigen::OuterStride<>> sample(
      x.data(), kRows, x.cols(), x.rows() / kRows * x.outerStride());
  const Matrix z = Centring<double>(axes.columns.mean, axes.factors()).of<T>(sample);
  Matrix overlaps = rowProducts<double>(z, z) / axes.totalVariance();
  overlaps.diagonal().setZero();
  return kRows * (kRows - 1) / overlaps.squaredNorm();
}

/// A few axes from products with the data itself, where those cost less than its covariance.
template <class T>
std::optional<Eigenpairs> axesByProducts(const View<T>& x, const PrincipalAxes& axes, Index count) {
  constexpr bool kFloats = std::is_same_v<T, float>;
  const double rank = effectiveRank<T>(x, axes);
  // This many products cost as much as the covariance, which must be double if one axis dominates.
  const Index side = std::min(x.rows(), x.cols());
  const Index breakEven =
      std::min<Index>(side / ((kFloats && rank < 4 ? 2 : 4) * kLanczosBlock), 400);
  // More are needed for more digits, and where the variance is spread over many directions.
  const double slowdown = (kFloats ? 1 : 1.3) * (rank < static_cast<double>(count) ? 1 : 1.5);
  if (slowdown * static_cast<double>(expectedLanczosProducts(count)) >
      static_cast<double>(breakEven))
    return std::nullopt;
  auto pairs = lanczos(covarianceOperator<T>(x, axes), x.cols(), count,
                       lanczosTolerance(kEpsilon<T>), 3 * breakEven / 2);
  return pairs && axes.resolves(*pairs, kFloats ? kFloatDataRange : PrincipalAxes::kDoubleRange)
             ? pairs
             : std::nullopt;
}

/// A few axes from a covariance of floats, which takes half the time.
std::optional<Eigenpairs> axesByFloatCovariance(const View<float>& x, const PrincipalAxes& axes,
                                                Index count) {
  const Vector& variances = axes.columns.variance;
  const bool inRange =
      ((variances.array() > 1e-20 || variances.array() == 0) && variances.array() < 1e20).all();
  if (!inRange || x.rows() < x.cols()) return std::nullopt;
  Eigenpairs pairs =
      leadingEigen<float>(axes.scaled(momentsOf<float, float>(x).covariance).cast<float>(), count);
  if (!axes.resolves(pairs, kFloatCovarianceRange)) return std::nullopt;
  return pairs;
}

}  // namespace

bool wantsFewAxes(Index rows, Index cols, std::optional<Index> count) {
  const Index side = std::min(rows, cols);
  return side >= 256 && count && *count <= side / 4;
}

template <class T>
std::optional<PrincipalAxes> fewAxes(const View<T>& x, const AxesRequest& request) {
  if (!wantsFewAxes(x.rows(), x.cols(), request.count)) return std::nullopt;
  const Index count = request.count.value_or(0);
  PrincipalAxes axes(summarizeColumns<T>(x), request.scaling);
  auto pairs = axesByProducts<T>(x, axes, count);
  if constexpr (std::is_same_v<T, float>) {
    if (!pairs) pairs = axesByFloatCovariance(x, axes, count);
    // What the axes leave over is a difference, in which their rounding counts in full.
    if (pairs && request.needsRemainder && pairs->values.sum() > (1 - 1e-4) * axes.totalVariance())
      pairs.reset();
  }
  if (!pairs) return std::nullopt;
  return std::move(axes).with(std::move(*pairs), count);
}

template std::optional<PrincipalAxes> fewAxes(const View<float>&, const AxesRequest&);
template std::optional<PrincipalAxes> fewAxes(const View<double>&, const AxesRequest&);

}  // namespace lf

// Three routes: the d × d covariance for tall data, the n × n Gram matrix for wide data, and
// Lanczos on the data itself for a few axes of a large matrix. The quick ones hand over to the
// careful ones whenever they cannot vouch for their result.
#include "gaussian/principal_axes.h"

#include "numerics/centring.h"
#include "numerics/error.h"
#include "numerics/lanczos.h"
#include "numerics/products.h"
#include "numerics/whitening.h"

namespace lf {
namespace {

constexpr Index kLargeSide = 256;

/// Whether the smallest eigenvalue stands clear of the rounding in the data and in arithmetic of
/// precision S. Then it is accurate, and the rank reaches at least that far.
template <class S>
bool isWellResolved(const Eigenpairs& pairs, const PrincipalAxes& axes) {
  const double range = std::is_same_v<S, float> ? 1e-3 : 1e-6;
  const double rounding = axes.columns.roundingVariance().dot(axes.factors().cwiseAbs2());
  return pairs.values.minCoeff() > range * pairs.values[0] + rounding;
}

PrincipalAxes withPairs(PrincipalAxes axes, Eigenpairs pairs, Index rank) {
  axes.rank = std::min(rank, pairs.values.size());
  pairs.values.tail(pairs.values.size() - axes.rank).setZero();
  axes.pairs = {pairs.values.cwiseMax(0), std::move(pairs.vectors)};
  return axes;
}

Matrix scaledCovariance(const Moments& moments, const PrincipalAxes& axes) {
  const Vector factors = axes.factors();
  return factors.asDiagonal() * moments.covariance * factors.asDiagonal();
}

/// The centred and scaled data Z, made a block at a time in the arithmetic of S.
template <class T, class S>
class CentredData {
 public:
  CentredData(const View<T>& x, const Vector& mean, const Vector& factors)
      : x_(x), centring_(mean, factors) {}

  /// V ZᵀZ / n
  [[nodiscard]] Matrix timesCovariance(const Matrix& v) const {
    const Rows<S> directions = v.cast<S>();
    const auto addBlock = [&](Matrix& sum, Range range) {
      const Rows<S> z = centring_.template of<T>(x_.middleRows(range.first, range.count));
      sum += product<S>(rowProducts<S>(directions, z), z).template cast<double>();
    };
    const Blocks blocks = Blocks::ofRows(x_.rows(), x_.cols() / 3);
    return sumOverBlocks<Matrix>(blocks, Matrix::Zero(v.rows(), v.cols()), v.size(), addBlock) /
           count();
  }

  /// Z Zᵀ / n
  [[nodiscard]] Matrix gram() const {
    const Index n = x_.rows();
    requireDecomposable(n, "PCA of this many rows and columns");
    const auto addBlock = [&](Matrix& sum, Range range) {
      const Rows<S> z = columns(range);
      addRowProducts<S>(sum, z, z, Part::kLower);
    };
    auto sum = sumOverBlocks<Matrix>(columnBlocks(), Matrix::Zero(n, n), n * n, addBlock);
    mirrorLower(sum);
    return sum / count();
  }

  /// U Z
  [[nodiscard]] Matrix combineRows(const Matrix& u) const {
    Matrix result(u.rows(), x_.cols());
    forEachBlock(columnBlocks(), [&](Range range) {
      multiply<S>(result.middleCols(range.first, range.count), u, columns(range));
    });
    return result;
  }

  /// V ZᵀZ Vᵀ / n
  [[nodiscard]] Matrix covarianceAlong(const Matrix& v) const {
    Matrix scores = Matrix::Zero(v.rows(), x_.rows());
    for (Index i = 0; i < columnBlocks().count(); ++i) {
      const Range range = columnBlocks()[i];
      addRowProducts<S>(scores, v.middleCols(range.first, range.count), columns(range));
    }
    return rowProducts<S>(scores, scores) / count();
  }

 private:
  [[nodiscard]] double count() const { return static_cast<double>(x_.rows()); }
  // Not a power of two, with which all rows would contend for the same cache lines.
  [[nodiscard]] Blocks columnBlocks() const { return {x_.cols(), 392}; }
  [[nodiscard]] Rows<S> columns(Range range) const {
    return centring_.template of<T>(x_.middleCols(range.first, range.count), range.first);
  }

  View<T> x_;
  Centring<S> centring_;
};

/// A few axes of a large matrix, in the arithmetic of S.
template <class T, class S>
std::optional<Eigenpairs> fewAxes(const View<T>& x, const PrincipalAxes& axes, Index count) {
  const Index side = std::min(x.rows(), x.cols());
  // This many products with the data cost as much as forming the covariance.
  const Index affordable = std::min<Index>(side / (4 * kLanczosBlock), 400);
  std::optional<Eigenpairs> pairs;
  if (affordable >= 2 * expectedLanczosProducts(count)) {
    const CentredData<T, S> data(x, axes.columns.mean, axes.factors());
    const auto apply = [&](const Matrix& v) { return data.timesCovariance(v); };
    pairs = lanczos(apply, x.cols(), count, lanczosTolerance(kEpsilon<S>), affordable);
  }
  if (!pairs && std::is_same_v<S, float> && x.rows() >= x.cols()) {
    pairs = leadingEigen(scaledCovariance(momentsOf<T, S>(x), axes), count, kEpsilon<S>);
  }
  return pairs && isWellResolved<S>(*pairs, axes) ? pairs : std::nullopt;
}

template <class T>
Index rankOfWide(const View<T>& x, const ColumnSummary& columns) {
  const Vector factors = columns.standardizer();
  const Vector values =
      symmetricEigenvalues(CentredData<T, double>(x, columns.mean, factors).gram());
  const double rounding = columns.roundingVariance().dot(factors.cwiseAbs2()) / columns.count;
  const Indices significant = significantDirections(values, Vector::Constant(x.rows(), rounding));
  return std::min<Index>(std::ssize(significant), x.rows() - 1);
}

template <class T>
PrincipalAxes axesOfWide(const View<T>& x, PrincipalAxes axes, std::optional<Index> wanted) {
  const CentredData<T, double> data(x, axes.columns.mean, axes.factors());
  const Matrix gram = data.gram();
  Eigenpairs pairs = leadingEigen(gram, std::min(wanted.value_or(x.rows()), x.rows() - 1));
  if (pairs.values.size() >= wanted.value_or(0) && isWellResolved<double>(pairs, axes)) {
    pairs.vectors = data.combineRows(pairs.vectors);
    pairs.vectors.rowwise().normalize();
    return withPairs(std::move(axes), std::move(pairs), x.rows());
  }

  // The Gram matrix blurs the small eigenvalues, so solve again within the span that it gives.
  const Index rank = rankOfWide<T>(x, axes.columns);
  const Index count = wanted.value_or(rank);
  requireRank(count > x.rows() ? count : 1, rank);
  Matrix basis = data.combineRows(symmetricEigen(gram).vectors.topRows(std::max(count, rank)));
  Random random(kDefaultSeed);
  orthonormalizeRows(basis, 0, random);
  const Matrix covariance = data.covarianceAlong(basis);
  pairs = symmetricEigen(covariance);
  refineEigenpairs(covariance, pairs);
  pairs = pairs.leading(count);
  pairs.vectors = product<double>(pairs.vectors, basis);
  return withPairs(std::move(axes), std::move(pairs), rank);
}

}  // namespace

PrincipalAxes::PrincipalAxes(ColumnSummary summary, Scaling scaling)
    : columns(std::move(summary)), scale(Vector::Ones(columns.mean.size())) {
  if (scaling == Scaling::kNone) return;
  const double correction = scaling == Scaling::kSample ? columns.count / (columns.count - 1) : 1;
  scale = (columns.variance * correction).cwiseSqrt();
  for (const Index j : columns.constantColumns()) scale[j] = 1;
}

Vector PrincipalAxes::factors() const {
  Vector result = scale.cwiseInverse();
  for (const Index j : columns.constantColumns()) result[j] = 0;
  return result;
}

double PrincipalAxes::totalVariance() const { return columns.variance.dot(factors().cwiseAbs2()); }

PrincipalAxes principalAxes(const Moments& moments, const AxesRequest& request) {
  requireRows(std::round(moments.count), 2, "A fit");
  PrincipalAxes axes(moments.columns(), request.scaling);
  const Index d = axes.features();
  const Index most = request.count.value_or(d);
  if (most > d) requireRank(most, Whitening(moments).rank());
  const Matrix covariance = scaledCovariance(moments, axes);
  Eigenpairs pairs = leadingEigen(covariance, most);
  if (isWellResolved<double>(pairs, axes)) return withPairs(std::move(axes), std::move(pairs), d);

  const Index rank = Whitening(moments).rank();
  requireRank(1, rank);
  if (most < d) pairs = symmetricEigen(covariance);
  if (!isWellResolved<double>(pairs.leading(std::min(most, rank)), axes)) {
    refineEigenpairs(covariance, pairs);
  }
  return withPairs(std::move(axes), pairs.leading(request.count.value_or(rank)), rank);
}

template <class T>
PrincipalAxes principalAxes(const View<T>& x, const AxesRequest& request) {
  requireRows(static_cast<double>(x.rows()), 2, "A fit");
  const Index side = std::min(x.rows(), x.cols());
  const bool few = side >= kLargeSide && request.count && *request.count <= side / 4;
  const bool wide = x.rows() < x.cols();
  if (few || wide) {
    PrincipalAxes axes(summarizeColumns<T>(x), request.scaling);
    if (few) {
      const double largest = axes.columns.variance.maxCoeff();
      const bool suitsFloat = largest > 1e-20 && largest < 1e20;
      auto pairs = suitsFloat ? fewAxes<T, T>(x, axes, *request.count)
                              : fewAxes<T, double>(x, axes, *request.count);
      if (pairs) return withPairs(std::move(axes), std::move(*pairs), side);
    }
    if (wide) return axesOfWide<T>(x, std::move(axes), request.count);
  }
  return principalAxes(momentsOf<T>(x), request);
}

template PrincipalAxes principalAxes(const View<float>&, const AxesRequest&);
template PrincipalAxes principalAxes(const View<double>&, const AxesRequest&);

}  // namespace lf

#include "pca/wide_axes.h"

#include "linalg/centring.h"
#include "linalg/lanczos.h"
#include "linalg/products.h"
#include "runtime/error.h"
#include "stats/whitening.h"

namespace lf {
namespace {

/// The centred and scaled data Z, made a block of columns at a time.
template <class T>
class WideData {
 public:
  /// Each block is summarized and multiplied while it is in the cache.
  WideData(const View<T>& x, Scaling scaling, bool centred) : x_(x) {
    const Index n = x.rows();
    requireDecomposable(n, "PCA of this many rows and columns");
    summary = {count(), Vector(x.cols()), Vector(x.cols()), kEpsilon<T>};
    centrings_.resize(columnBlocks().count());
    const auto addBlock = [&](Matrix& sum, Range range) {
      const ColumnSummary part = measureColumns<T>(x.middleCols(range.first, range.count));
      summary.mean.segment(range.first, range.count) = part.mean;
      summary.variance.segment(range.first, range.count) = part.variance;
      const PrincipalAxes own(part, scaling, centred);
      centrings_[range.first / kWidth] = {own.columns.mean, own.factors()};
      const Matrix z = columns(range);
      addRowProducts<double>(sum, z, z, Part::kLower);
    };
    gram = sumOverBlocks<Matrix>(columnBlocks(), Matrix::Zero(n, n), n * n, addBlock) / count();
    requireUsableSpreads<T>(summary, x);
    mirrorLower(gram);
  }

  ColumnSummary summary;
  Matrix gram;  ///< Z Zᵀ / n

  /// U Z
  [[nodiscard]] Matrix combineRows(const Matrix& u) const {
    Matrix result(u.rows(), x_.cols());
    forEachBlock(columnBlocks(), [&](Range range) {
      multiply<double>(result.middleCols(range.first, range.count), u, columns(range));
    });
    return result;
  }

  /// V ZᵀZ Vᵀ / n
  [[nodiscard]] Matrix covarianceAlong(const Matrix& v) const {
    Matrix scores = Matrix::Zero(v.rows(), x_.rows());
    for (const Range range : columnBlocks()) {
      addRowProducts<double>(scores, v.middleCols(range.first, range.count), columns(range));
    }
    return rowProducts<double>(scores, scores) / count();
  }

 private:
  // Not a power of two, with which all rows would contend for the same cache lines.
  static constexpr Index kWidth = 392;

  [[nodiscard]] double count() const { return static_cast<double>(x_.rows()); }
  [[nodiscard]] Blocks columnBlocks() const { return {x_.cols(), kWidth}; }
  [[nodiscard]] Matrix columns(Range range) const {
    return centrings_[range.first / kWidth].template of<T>(x_.middleCols(range.first, range.count));
  }

  View<T> x_;
  std::vector<Centring<double>> centrings_;
};

template <class T>
Index rankOfWide(const View<T>& x, bool centred) {
  const WideData<T> standardized(x, Scaling::kPopulation, centred);
  const ColumnSummary& columns = standardized.summary;
  const double rounding =
      columns.roundingVariance().dot(columns.standardizer().cwiseAbs2()) / columns.count;
  const Indices significant = significantDirections(symmetricEigenvalues(standardized.gram),
                                                    Vector::Constant(x.rows(), rounding));
  return std::ssize(significant);
}

}  // namespace

template <class T>
PrincipalAxes axesOfWide(const View<T>& x, const AxesRequest& request) {
  const WideData<T> data(x, request.scaling, request.centred);
  const Matrix& gram = data.gram;
  const std::optional<Index> wanted = request.count;
  PrincipalAxes axes(data.summary, request.scaling, request.centred);
  const Index mostRank = x.rows() - (request.centred ? 1 : 0);
  Eigenpairs pairs = leadingEigen(gram, std::min(wanted.value_or(mostRank), mostRank));
  if (pairs.values.size() >= wanted.value_or(0) && axes.resolves(pairs)) {
    if (request.needsPowers) axes.measureBeyond(gram, pairs);
    pairs.vectors = data.combineRows(pairs.vectors);
    pairs.vectors.rowwise().normalize();
    return std::move(axes).with(std::move(pairs), x.rows());
  }

  // The Gram matrix blurs the small eigenvalues, so solve again within the span that it gives.
  const Index rank = std::min(rankOfWide<T>(x, request.centred), mostRank);
  const Index count = wanted.value_or(rank);
  requireRank(count > x.rows() ? count : 1, rank);
  pairs = symmetricEigen(gram);
  if (request.needsPowers) axes.measureBeyond(gram, pairs.leading(std::min(count, rank)));
  Matrix basis = data.combineRows(pairs.vectors.topRows(std::max(count, rank)));
  Random random(kDefaultSeed);
  orthonormalizeRows(basis, 0, random);
  const Matrix covariance = data.covarianceAlong(basis);
  pairs = symmetricEigen(covariance);
  refineEigenpairs(covariance, pairs);
  pairs = pairs.leading(count);
  pairs.vectors = product<double>(pairs.vectors, basis);
  return std::move(axes).with(std::move(pairs), rank);
}

template PrincipalAxes axesOfWide(const View<float>&, const AxesRequest&);
template PrincipalAxes axesOfWide(const View<double>&, const AxesRequest&);

}  // namespace lf

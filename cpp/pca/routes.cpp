// For dense rows:
//   a few axes of a large matrix   Lanczos on the data itself, if that should be quicker than
//                                  the covariance; failing that, for floats, a rough covariance
//   otherwise, or if those cannot  the d × d covariance of tall data,
//   vouch for their result         or the n × n Gram matrix of wide data
// For sparse rows, Lanczos for a few axes, and otherwise the same two matrices.
#include "pca/routes.h"

#include "linalg/centring.h"
#include "linalg/lanczos.h"
#include "linalg/products.h"
#include "pca/few_axes.h"
#include "pca/wide_axes.h"

namespace lf {
namespace {

/// The least side from which Lanczos is tried. Products with sparse rows pay much sooner.
constexpr Index kLeastDenseSide = 256;
constexpr Index kLeastSparseSide = 32;

bool areFew(std::optional<Index> count, Index side, Index leastSide) {
  return side >= leastSide && count && *count <= side / 4;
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

/// How many products with the data to allow Lanczos, or 0 if the covariance should be quicker.
Index productsToAllow(Index rows, Index cols, Index count, double rank, bool floats) {
  // This many products cost as much as the covariance, which must be double if one axis dominates.
  const Index speed = !floats ? 4 : rank < 4 ? 2 : rows < cols ? 4 : 6;
  const Index breakEven = std::min<Index>(std::min(rows, cols) / (speed * kLanczosBlock), 400);
  // More are needed for more digits, and where the variance is spread over many directions.
  const double slowdown = (floats ? 1 : 1.3) * (rank < static_cast<double>(count) ? 1 : 1.5);
  const double expected = slowdown * static_cast<double>(expectedLanczosProducts(count));
  return expected > static_cast<double>(breakEven) ? 0 : 3 * breakEven / 2;
}

template <class T>
std::optional<PrincipalAxes> fewAxes(const View<T>& x, const AxesRequest& request, Index count) {
  constexpr bool kFloats = std::is_same_v<T, float>;
  PrincipalAxes axes(summarizeColumns<T>(x), request.scaling, request.centred);
  const Index products =
      productsToAllow(x.rows(), x.cols(), count, effectiveRank<T>(x, axes), kFloats);
  std::optional<Eigenpairs> pairs;
  if (products > 0) pairs = axesByProducts<T>(x, axes, count, products);
  if constexpr (kFloats) {
    if (!pairs && x.rows() >= x.cols()) pairs = axesByRoughCovariance(x, axes, count);
    // What the axes leave over is a difference, in which their rounding counts in full.
    if (pairs && request.needsRemainder && pairs->values.sum() > (1 - 1e-4) * axes.totalVariance())
      pairs.reset();
  }
  if (!pairs) return std::nullopt;
  return std::move(axes).with(std::move(*pairs), count);
}

}  // namespace

bool needsOnlyMoments(Index rows, Index cols, std::optional<Index> count) {
  return rows >= cols && !areFew(count, cols, kLeastDenseSide);
}

template <class T>
PrincipalAxes principalAxes(const View<T>& x, const AxesRequest& request) {
  requireRows(static_cast<double>(x.rows()), 2, "A fit");
  if (areFew(request.count, std::min(x.rows(), x.cols()), kLeastDenseSide)) {
    if (auto axes = fewAxes<T>(x, request, request.count.value_or(0))) return std::move(*axes);
  }
  if (x.rows() < x.cols()) return axesOfWide<T>(x, request);
  return principalAxes(momentsOf<T>(x), request);
}

PrincipalAxes principalAxes(const SparseData& data, const AxesRequest& request,
                            std::optional<double> share, const Observer<PrincipalAxes>& observer) {
  const Index side = std::min(data.rows(), data.cols());
  const ColumnSummary columns = data.summarize();
  const PrincipalAxes blank(columns, request.scaling, request.centred);
  if (areFew(request.count, side, kLeastSparseSide)) {
    return sparseAxesByLanczos(data, blank, request.count.value_or(0), observer);
  }
  // A share of the variance may need only a few axes, so ever more are tried.
  double done = 0;
  for (Index count = 16; share && areFew(count, side / 2, kLeastDenseSide); count *= 2) {
    const double from = std::exchange(done, done + (1 - done) / 4);
    PrincipalAxes axes = sparseAxesByLanczos(data, blank, count, duringStage(observer, from, done));
    if (axes.rank < count || axes.pairs.values.sum() >= *share * axes.totalVariance()) return axes;
  }
  if (data.rows() < data.cols()) return sparseAxesByGram(data, blank, request.count);
  return principalAxes(sparseMoments(data, columns), request);
}

template PrincipalAxes principalAxes(const View<float>&, const AxesRequest&);
template PrincipalAxes principalAxes(const View<double>&, const AxesRequest&);

}  // namespace lf

#include "pca/sparse_axes.h"

#include "linalg/lanczos.h"

namespace lf {
namespace {

/// The covariance, or the Gram matrix over n.
Matrix secondMomentMatrix(const SparseData& z, bool gram) {
  const Index side = gram ? z.rows() : z.cols();
  requireDecomposable(side, "Without a small nComponents, PCA of these sparse rows");
  Matrix result(side, side);
  for (const Range some : Blocks{side, 8}) {
    Matrix units = Matrix::Zero(some.count, side);
    for (Index i = 0; i < some.count; ++i) units(i, some.first + i) = 1;
    result.middleRows(some.first, some.count) = z.secondMoments(units, gram);
  }
  return result;
}

void requireRoomForAxes(Index count, Index features) {
  constexpr double kMostNumbers = 1 << 27;
  if (static_cast<double>(count) * static_cast<double>(features) <= kMostNumbers) return;
  refuse("too-large", "The loadings, ", features, " × ", count,
         ", would take more than 1 GiB. Give a smaller nComponents.");
}

/// From eigenpairs of the covariance or the Gram matrix. Without a count, it keeps the rank.
PrincipalAxes axesFrom(PrincipalAxes axes, const SparseData& z, Eigenpairs pairs, bool gram,
                       std::optional<Index> count) {
  constexpr double kRange = 1e-13;
  Index rank = 0;
  const double least = kRange * pairs.values[0] + axes.roundingVariance();
  while (rank < pairs.values.size() && pairs.values[rank] > least) ++rank;
  requireRank(count > pairs.values.size() ? count.value_or(0) : 1, rank);
  if (!count) pairs = pairs.leading(rank);
  if (gram) {
    // The rounding in the vector of a faint eigenvalue grows here, and is projected out.
    pairs.vectors = z.combineRows(pairs.vectors);
    Index clear = 0;
    for (; clear < rank && pairs.values[clear] > 1e-4 * pairs.values[0]; ++clear) {
      pairs.vectors.row(clear) /= pairs.vectors.row(clear).norm();
    }
    Random random(kDefaultSeed);
    orthonormalizeRows(pairs.vectors, clear, random);
  }
  return std::move(axes).with(std::move(pairs), rank);
}

}  // namespace

PrincipalAxes sparseAxesByLanczos(const SparseData& data, PrincipalAxes axes, Index count,
                                  const Observer<PrincipalAxes>& observer) {
  // An eigenvalue's error is about the square of this. More digits cost little in a small search.
  const double tolerance = std::min(data.rows(), data.cols()) < 2000 ? 1e-9 : 1e-6;
  constexpr double kShareBetweenReports = 0.02;
  requireRoomForAxes(count, data.cols());
  const SparseData z = data.standardized(axes.columns.mean, axes.factors());
  const bool gram = z.rows() < z.cols();
  const SymmetricOperator apply = [&](const Matrix& v) { return z.secondMoments(v, gram); };
  Eigenpairs pairs;
  {  // The basis is freed before the axes are made.
    Lanczos search(apply, gram ? z.rows() : z.cols(), count, tolerance);
    const auto snapshot = [&] { return axesFrom(axes, z, search.pairs(), gram, std::nullopt); };
    int reports = 0;
    for (double reported = -1; !search.step() && search.products() < 2000 + 20 * count;) {
      if (!observer || search.fraction() < reported + kShareBetweenReports) continue;
      reported = search.fraction();
      observer({++reports, 0, reported}, snapshot);
    }
    axes.converged = search.converged();
    pairs = search.pairs();
  }
  return axesFrom(std::move(axes), z, std::move(pairs), gram, count);
}

PrincipalAxes sparseAxesByGram(const SparseData& data, PrincipalAxes axes,
                               std::optional<Index> count) {
  const SparseData z = data.standardized(axes.columns.mean, axes.factors());
  const Index most = std::min(count.value_or(z.rows()), z.rows());
  requireRoomForAxes(most, z.cols());
  return axesFrom(std::move(axes), z, symmetricEigen(secondMomentMatrix(z, true), most), true,
                  count);
}

Moments sparseMoments(const SparseData& data, const ColumnSummary& columns) {
  const auto& [count, mean, variance, precision] = columns;
  Moments moments{count, mean,
                  secondMomentMatrix(data.standardized(mean, Vector::Ones(data.cols())), false),
                  precision};
  // These are exact, where a product would leave a constant column its rounding.
  for (Index j = 0; j < data.cols(); ++j) moments.covariance(j, j) = variance[j];
  return moments;
}

}  // namespace lf

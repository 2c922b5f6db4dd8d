#include "stats/whitening.h"

namespace lf {

Indices significantDirections(const Vector& values, const Vector& rounding) {
  constexpr double kSolverNoise = 1e-13;  // Relative to the largest eigenvalue.
  Indices significant;
  for (Index i = 0; i < values.size(); ++i) {
    if (values[i] > kSolverNoise * values[0] + rounding[i]) significant.push_back(i);
  }
  return significant;
}

Whitening::Whitening(const Moments& moments) {
  const ColumnSummary columns = moments.columns();
  const Vector factors = columns.standardizer();
  const Eigenpairs pairs = symmetricEigen(moments.correlation());
  const Vector rounding = columns.roundingVariance().cwiseProduct(factors.cwiseAbs2());
  const Indices kept =
      significantDirections(pairs.values, pairs.vectors.cwiseAbs2().lazyProduct(rounding));

  const Matrix axes = pairs.vectors(kept, Eigen::placeholders::all);
  const Vector spreads = pairs.values(kept).cwiseSqrt();
  whiten = spreads.cwiseInverse().asDiagonal() * axes * factors.asDiagonal();
  unwhiten = spreads.asDiagonal() * axes * columns.variance.cwiseProduct(factors).asDiagonal();
  for (Index j = 0; j < axes.cols(); ++j) {
    if (axes.col(j).squaredNorm() < 1 - 1e-6) redundantColumns.push_back(j);
  }
}

Index Whitening::componentCount(std::optional<Index> wanted, Report& report,
                                bool nameCulprits) const {
  const Index count = wanted.value_or(rank());
  requireRank(count, rank());
  if (rank() < whiten.cols())
    warnOfRank(report, rank(), whiten.cols(), nameCulprits ? redundantColumns : Indices{});
  return count;
}

void warnOfRank(Report& report, Index rank, Index features, const Indices& redundantColumns) {
  const std::string culprits =
      redundantColumns.empty() ? "" : text(" (", nameColumns(redundantColumns), ")");
  report.warn("rank-deficient", text("The data has rank ", rank, ", not ", features,
                                     ": some columns are constant or follow from others", culprits,
                                     ". The fit works within that rank."));
}

void requireTall(Index rows, Index cols, const char* model) {
  requireRows(static_cast<double>(rows), 2, model);
  if (rows >= cols) return;
  throw Error("shape", text(model, " got ", rows, " rows and ", cols,
                            " columns, and needs more rows (samples) than columns (channels). If"
                            " each array is a channel, pass Matrix.fromColumns(channels)."));
}

}  // namespace lf

#include "stats/whitening.h"

#include "stats/rounding.h"

namespace lf {
namespace {

// The variance that rounding may give each of these unit directions over the standardized columns.
// In floats, the mean of all channels is often subtracted while they still have offsets a thousand
// times their spread. Their sum keeps the rounding of those offsets, which the data no longer
// shows.
Vector roundingAlong(const Matrix& directions, const ColumnSummary& columns) {
  constexpr double kReferenceRounding = 2e-8;
  const Vector factors = columns.standardizer();
  const Vector ofColumns = columns.roundingVariance().cwiseProduct(factors.cwiseAbs2());
  Vector rounding = directions.cwiseAbs2().lazyProduct(ofColumns);
  const auto channels = static_cast<double>((factors.array() > 0).count());
  if (columns.precision < kEpsilon<float> || channels < 3) return rounding;
  for (Index i = 0; i < directions.rows(); ++i) {
    const Vector weights = directions.row(i).transpose().cwiseProduct(factors);
    const bool isSum = square(weights.sum()) > 0.9 * channels * weights.squaredNorm();
    if (isSum) rounding[i] += kReferenceRounding;
  }
  return rounding;
}

}  // namespace

Indices significantDirections(const Vector& values, const Vector& rounding) {
  constexpr double kSolverNoise = 1e-13;  // Relative to the largest eigenvalue.
  Indices significant;
  for (Index i = 0; i < values.size(); ++i) {
    if (values[i] > kSolverNoise * values[0] + rounding[i]) significant.push_back(i);
  }
  return significant;
}

Whitening::Whitening(const Moments& moments, std::optional<Index> mostRank) {
  const ColumnSummary columns = moments.columns();
  const Vector factors = columns.standardizer();
  const Eigenpairs pairs = symmetricEigen(moments.correlation());
  Indices kept = significantDirections(pairs.values, roundingAlong(pairs.vectors, columns));
  kept = directionsBeyondRounding(pairs, kept, moments.steps, factors, moments.count);
  if (mostRank && *mostRank < std::ssize(kept)) kept.resize(*mostRank);

  const Matrix axes = pairs.vectors(kept, Eigen::placeholders::all);
  const Vector spreads = pairs.values(kept).cwiseSqrt();
  whiten = spreads.cwiseInverse().asDiagonal() * axes * factors.asDiagonal();
  unwhiten = spreads.asDiagonal() * axes * columns.variance.cwiseProduct(factors).asDiagonal();
  // Rounding tilts the dropped directions a little towards every column.
  const double tilt = 1e-6 + pairs.values.sum() - pairs.values(kept).sum();
  for (Index j = 0; j < axes.cols(); ++j) {
    if (axes.col(j).squaredNorm() < 1 - tilt) redundantColumns.push_back(j);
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
  refuse("shape", model, " got ", rows, " rows and ", cols,
         " columns, and needs more rows (samples) than columns (channels). If"
         " each array is a channel, pass Matrix.fromColumns(channels).");
}

}  // namespace lf

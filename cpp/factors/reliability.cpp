#include "factors/reliability.h"

#include "factors/correlations.h"
#include "factors/extraction.h"
#include "factors/reporting.h"
#include "linalg/simd.h"

namespace lf {
namespace {

double alphaOf(Index items, double variances, double totalVariance) {
  if (items < 2) return std::numeric_limits<double>::quiet_NaN();
  return static_cast<double>(items) / static_cast<double>(items - 1) *
         (1 - variances / totalVariance);
}

double omegaOf(const Moments& moments, Report& report) {
  const Fitted<GaussianModel> fit =
      extractFactors(moments.correlation(), {.factors = 1, .count = moments.count}).best;
  addWarnings(report, fit.report);
  warnOfHeywoodCases(report, fit.model);
  double loadings = 0;
  double noise = 0;
  for (Index j = 0; j < moments.mean.size(); ++j) {
    loadings += fit.model.loadings(j, 0) * std::sqrt(moments.covariance(j, j));
    noise += fit.model.noise[j] * moments.covariance(j, j);
  }
  return square(loadings) / (square(loadings) + noise);
}

/// Those on the smaller side of the first principal axis. In a tie, the first item's side stays.
void warnOfReversedItems(const Moments& moments, Report& report) {
  const Matrix axis = symmetricEigen(moments.correlation(), 1).vectors;
  Indices with;
  Indices against;
  for (Index j = 0; j < axis.size(); ++j) (axis(j) * axis(0) < 0 ? against : with).push_back(j);
  if (against.empty()) return;
  report.warn("reversed-items",
              text("The other items run against ",
                   nameColumns(against.size() > with.size() ? with : against),
                   ", which lowers the reliability. Items worded in reverse belong in reverse."));
}

}  // namespace

Moments pairwiseCovariances(const Matrix& x) {
  const Index d = x.cols();
  requireSampleRows<double>(x);
  requireDecomposable(d, "The covariance");
  const ColumnSummary columns = summarizeObserved<double>(x);
  // Row j sums (z, whether it is there) over the rows that have column j.
  Matrix sums = Matrix::Zero(d, 2 * d);
  Matrix covariance = Matrix::Zero(d, d);
  Vector row(2 * d);
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index j = 0; j < d; ++j) {
      row[d + j] = std::isnan(x(i, j)) ? 0 : 1;
      row[j] = std::isnan(x(i, j)) ? 0 : x(i, j) - columns.mean[j];
    }
    for (Index j = 0; j < d; ++j) {
      simd::addScaled(sums.row(j).data(), row[d + j], row.data(), 2 * d);
      simd::addScaled(covariance.row(j).data(), row[j], row.data(), d);
    }
  }
  requireVaryingColumns(columns);
  for (Index i = 0; i < d; ++i) {
    for (Index j = 0; j < d; ++j) {
      const double count = sums(i, d + j);
      if (count < 2) {
        refuse("rank", "Fewer than 2 rows have both ", nameColumns({i, j}),
               ", so their covariance is unknown.");
      }
      covariance(i, j) = (covariance(i, j) - sums(i, j) * sums(j, i) / count) / (count - 1);
    }
  }
  return {columns.count, columns.mean, covariance};
}

Reliability reliability(Moments moments, const Indices& reversed) {
  Matrix& covariance = moments.covariance;
  const Index d = covariance.rows();
  if (d < 2) refuse("shape", "reliability needs at least 2 columns, and got 1.");
  requireVaryingColumns(moments.columns());
  for (const Index j : reversed) {
    for (Index other = 0; other < d; ++other) {
      covariance(j, other) *= -1;
      covariance(other, j) *= -1;
    }
  }
  Vector withTotal = Vector::Zero(d);
  double total = 0;
  double variances = 0;
  for (Index j = 0; j < d; ++j) {
    for (Index other = 0; other < d; ++other) withTotal[j] += covariance(j, other);
    total += withTotal[j];
    variances += covariance(j, j);
  }
  if (!(total > 1e-12 * variances)) {
    refuse("rank", "The items cancel: their total does not vary. Name some in reverse.");
  }
  Reliability result{alphaOf(d, variances, total), 0, Vector(d), Vector(d)};
  for (Index j = 0; j < d; ++j) {
    const double own = covariance(j, j);
    const double others = total - 2 * withTotal[j] + own;
    result.itemTotal[j] = (withTotal[j] - own) / std::sqrt(own * others);
    result.alphaIfDropped[j] = alphaOf(d - 1, variances - own, others);
  }
  warnOfReversedItems(moments, result.report);
  // Two items identify a factor only if their loadings are equal, and then omega is alpha.
  result.omega = d == 2 ? std::max(result.alpha, 0.0) : omegaOf(moments, result.report);
  return result;
}

}  // namespace lf

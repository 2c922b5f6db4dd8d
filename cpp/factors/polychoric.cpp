#include "factors/polychoric.h"

#include "factors/crosstab.h"
#include "linalg/decompositions.h"
#include "linalg/products.h"

namespace lf {

Matrix polychoricMatrix(const Answers& answers, Report& report, const Headway& headway) {
  const Index d = answers.cols();
  Matrix correlation = Matrix::Identity(d, d);
  Indices corrected(d, 0);
  Indices partners(d, 0);
  for (const Range round : Blocks{d, headway.isHeard() ? 16 : d}) {
    parallelFor(round.count, [&](Index offset) {
      const Index i = round.first + offset;
      for (Index j = 0; j < i; ++j) {
        const Crosstab table(answers, i, j);
        correlation(i, j) = table.correlation();
        if (table.wasCorrected() && corrected[i]++ == 0) partners[i] = j;
      }
    });
    headway.reach(square(static_cast<double>(round.end()) / static_cast<double>(d)));
  }
  mirrorLower(correlation);
  Index pairs = 0;
  Index last = 0;
  for (Index i = 0; i < d; ++i) {
    pairs += corrected[i];
    if (corrected[i] > 0) last = i;
  }
  if (pairs > 0) {
    report.warn("empty-cells",
                text("In ", pairs, " of the pairs, such as ", nameColumns({partners[last], last}),
                     ", empty cells would give a correlation of ±1. Half a row was moved into"
                     " them, and those correlations are uncertain. Look for rare answers."));
  }
  return correlation;
}

void smoothCorrelations(Matrix& correlation, Report& report) {
  constexpr double kLeastEigenvalue = 1e-4;
  if (choleskyFactor(correlation)) return;
  const Index d = correlation.rows();
  Eigenpairs pairs = symmetricEigen(correlation);
  for (Index c = 0; c < d; ++c) {
    const double length = std::sqrt(std::max(pairs.values[c], kLeastEigenvalue));
    for (Index j = 0; j < d; ++j) pairs.vectors(c, j) *= length;
  }
  Matrix raised = Matrix::Zero(d, d);
  addGram<double>(raised, pairs.vectors);
  double change = 0;
  for (Index i = 0; i < d; ++i) {
    for (Index j = 0; j < i; ++j) {
      correlation(i, j) = raised(i, j) / std::sqrt(raised(i, i) * raised(j, j));
      change = std::max(change, std::abs(correlation(i, j) - correlation(j, i)));
    }
  }
  mirrorLower(correlation);
  report.warn(
      "smoothed",
      text("The polychoric matrix had the eigenvalue ", pairs.values[d - 1],
           ", and none may be negative. Smoothing changed correlations by up to ", change,
           ". It is nearly singular, so kmo and the likelihood tell little: prefer minres."));
}

Polychoric::Polychoric(const Matrix& x, const Headway& headway, bool smooths) : answers(x) {
  const Index d = x.cols();
  requireDecomposable(d, "The polychoric matrix");
  Moments& moments = estimate.moments;
  moments.mean = Vector::Zero(d);
  moments.covariance = polychoricMatrix(answers, report, headway);
  bool hasGaps = false;
  for (Index i = 0; i < x.rows(); ++i) {
    Index gaps = 0;
    for (Index j = 0; j < d; ++j) gaps += std::isnan(x(i, j)) ? 1 : 0;
    moments.count += gaps < d ? 1 : 0;
    hasGaps |= gaps > 0;
  }
  if (hasGaps) {
    const View<double> rows = x;
    estimate.pairs.emplace(Observations::of<double>(rows, moments.mean, Vector::Ones(d)));
  }
  if (smooths && estimate.unseenPairs() == 0) smoothCorrelations(moments.covariance, report);
}

void Polychoric::requireAllPairs(const char* purpose) const {
  if (!estimate.pairs || estimate.unseenPairs() == 0) return;
  refuse("rank", estimate.pairs->nameUnseenPairs(), ", and ", purpose, " needs every correlation.");
}

void Polychoric::markUnseenPairs() {
  if (!estimate.pairs || estimate.unseenPairs() == 0) return;
  report.warn("uneven-gaps", estimate.pairs->nameUnseenPairs() + ". Their correlations are NaN.");
  const Matrix seen = estimate.pairs->seen();
  for (Index at = 0; at < seen.size(); ++at) {
    if (seen(at) == 0) estimate.moments.covariance(at) = std::numeric_limits<double>::quiet_NaN();
  }
}

}  // namespace lf

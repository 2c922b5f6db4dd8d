#include "pca/minka.h"

#include <numbers>

namespace lf {

Index minkaComponentCount(const PrincipalAxes& axes) {
  const Index varying = axes.features() - std::ssize(axes.columns.constantColumns());
  const double rows = axes.columns.count;
  const Index d = axes.rank;
  // Data in an exact subspace has infinite evidence for it. But a few lost dimensions are rather
  // repeated rows or columns in noisy data, and then the choice is made within the rank.
  const double possible = std::min(static_cast<double>(varying), rows - 1);
  if (static_cast<double>(d) <= 0.75 * possible) return d;
  // With fewer rows than columns, the two change roles: the transposed problem has full rank.
  const double n = std::max(rows, static_cast<double>(varying));
  const Vector values = (axes.pairs.values.head(d) / axes.pairs.values[0]).cwiseMax(1e-300);

  // A tie would make the Hessian singular, so it counts as a gap of one standard error.
  const auto logGap = [&](double a, double b) {
    return std::log(a - b > 1e-9 * a ? a - b : a / std::sqrt(n));
  };
  const auto logGapOfInverses = [&](double a, double b) {
    return logGap(a, b) - std::log(a) - std::log(b);
  };

  Index best = 1;
  double bestEvidence = -kInfinity;
  double logPrior = 0;    // Of the uniform distribution on k orthonormal directions.
  double logKept = 0;     // Σ log λᵢ
  double logHessian = 0;  // The terms that do not depend on the noise variance.
  for (Index k = 1; k < d; ++k) {
    const double newest = values[k - 1];
    const auto dropped = static_cast<double>(d - k);
    const double half = (dropped + 1) / 2;
    logPrior += std::lgamma(half) - half * std::log(std::numbers::pi) - std::numbers::ln2;
    logKept += std::log(newest);
    for (Index j = k; j < d; ++j) logHessian += logGap(newest, values[j]);
    for (Index i = 0; i + 1 < k; ++i) logHessian += logGapOfInverses(values[i], newest);

    const double noise = values.tail(d - k).mean();
    double logNoiseTerms = 0;
    for (Index i = 0; i < k; ++i) logNoiseTerms += dropped * logGapOfInverses(values[i], noise);
    const double parameters = static_cast<double>(k) * (dropped + static_cast<double>(k + 1) / 2);
    const double evidence = logPrior - n / 2 * (logKept + dropped * std::log(noise)) +
                            parameters / 2 * std::log(2 * std::numbers::pi / n) -
                            (logHessian + logNoiseTerms) / 2;
    if (evidence > bestEvidence) std::tie(best, bestEvidence) = std::pair(k, evidence);
  }
  return best;
}

}  // namespace lf

#include "factors/parallel_analysis.h"

#include <algorithm>

#include "factors/chance_eigenvalues.h"
#include "factors/completion.h"
#include "linalg/decompositions.h"
#include "linalg/products.h"
#include "runtime/finite.h"

namespace lf {
namespace {

/// For each entry of what `draw` gives, its quantile over the simulations. Each has a generator of
/// its own, so that they can run in any order.
Vector simulateThresholds(Index size, const ParallelAnalysisOptions& options,
                          const Headway& headway, const std::function<Vector(Random&)>& draw) {
  const Index count = options.simulations;
  Matrix draws(size, count);
  for (const Range round : Blocks{count, headway.isHeard() ? 8 : count}) {
    parallelFor(round.count, [&](Index i) {
      Random random(options.seed * 0x9e3779b1U + static_cast<Seed>(round.first + i));
      draws.col(round.first + i) = draw(random);
    });
    headway.reach(static_cast<double>(round.end()) / static_cast<double>(count));
  }
  const double position = options.quantile * static_cast<double>(count - 1);
  const auto below = static_cast<Index>(position);
  const Index above = std::min(below + 1, count - 1);
  Vector thresholds(size);
  for (Index i = 0; i < size; ++i) {
    double* row = draws.row(i).data();
    std::sort(row, row + count);
    thresholds[i] = std::lerp(row[below], row[above], position - static_cast<double>(below));
  }
  return thresholds;
}

Scree compare(Vector eigenvalues, Vector thresholds) {
  Index count = 0;
  while (count < eigenvalues.size() && eigenvalues[count] > thresholds[count]) ++count;
  return {std::move(eigenvalues), std::move(thresholds), count};
}

/// About the share of the time that the simulations take. For many columns they cost d², against
/// the d³ of the data's own eigenvalues.
double simulationShare(Index d, const ParallelAnalysisOptions& options) {
  const auto simulations = static_cast<double>(options.simulations);
  return simulations / (simulations + std::max(1.0, static_cast<double>(d) / 40));
}

}  // namespace

ParallelAnalysis parallelAnalysis(const EstimatedMoments& estimate,
                                  const ParallelAnalysisOptions& options, const Headway& headway) {
  requireRows(estimate.moments.count, 3, "parallelAnalysis");
  requireVaryingColumns(estimate.moments.columns());
  const Index d = estimate.moments.mean.size();
  const double share = simulationShare(d, options);
  const Vector thresholds =
      simulateThresholds(2 * d, options, headway.stage(0, share), [&](Random& random) {
        const Spectra spectra = drawChanceSpectra(d, estimate.pairedCount() - 1, random);
        return Vector((Vector(2 * d) << spectra.reduced, spectra.plain).finished());
      });

  Matrix correlation = estimate.moments.correlation();
  ParallelAnalysis result;
  const auto countFactors = [&] {
    // Pairwise correlations are noisier, and only the stricter test holds for them.
    result.factors = estimate.pairs && !estimate.gaps
                         ? compare(symmetricEigenvalues(correlation), thresholds.tail(d))
                         : compare(reducedEigenvalues(correlation), thresholds.head(d));
    return result.factors.count;
  };
  if (const PairCounts* pairs = estimate.unevenPairs()) {
    // One factor more, until the correlations that they complete show no further one.
    Completion completion(correlation, *pairs);
    for (correlation = completion.withEvenNoise(); countFactors() > completion.factors();
         correlation = completion.withEvenNoise()) {
      headway.reach(std::lerp(
          share, 1,
          static_cast<double>(completion.factors()) / static_cast<double>(result.factors.count)));
      completion.addFactor();
    }
  } else {
    countFactors();
  }
  if (options.wantsComponents) {
    headway.reach((1 + share) / 2);
    result.components = compare(symmetricEigenvalues(correlation), thresholds.tail(d));
  }
  headway.reach(1);
  return result;
}

// Gaps that are even count as the mean, which shrinks all correlations alike.
ParallelAnalysis parallelAnalysis(const Observations& data, const ParallelAnalysisOptions& options,
                                  const Headway& headway) {
  if (const auto estimate = pairwiseMoments(data); estimate && estimate->unevenPairs()) {
    return parallelAnalysis(*estimate, options, headway);
  }
  const Matrix z = data.filledSample(data.cols);
  const Index side = std::min(z.rows() - 1, z.cols());
  requireDecomposable(side, "parallelAnalysis");
  const Vector thresholds = simulateThresholds(
      side, options, headway.stage(0, simulationShare(side, options)), [&](Random& random) {
        return drawChanceEigenvalues(z.cols(), static_cast<double>(z.rows() - 1), random);
      });
  const Matrix shortSide = z.rows() <= z.cols() ? z : Matrix(z.transpose());
  const Matrix gram = rowProducts<double>(shortSide, shortSide);
  const Scree scree =
      compare(symmetricEigenvalues(gram).head(side) * static_cast<double>(z.cols()) / gram.trace(),
              thresholds);
  headway.reach(1);
  return {scree, scree};
}

template <class T>
ParallelAnalysis parallelAnalysis(const View<T>& x, const ParallelAnalysisOptions& options,
                                  const Headway& headway) {
  requireRows(static_cast<double>(x.rows()), 3, "parallelAnalysis");
  requireSampleRows<T>(x);
  if (!hasGaps<T>(x) && x.rows() > x.cols()) {
    return parallelAnalysis(EstimatedMoments{momentsOf<T>(x)}, options, headway);
  }
  const ColumnSummary columns = summarizeObserved<T>(x);
  requireVaryingColumns(columns);
  if (const auto estimate = unrestrictedMoments<T>(x, columns, headway.stage(0, 0.6))) {
    return parallelAnalysis(*estimate, options, headway.stage(0.6, 1));
  }
  return parallelAnalysis(Observations::standardized<T>(x, columns), options, headway);
}

template ParallelAnalysis parallelAnalysis(const View<float>&, const ParallelAnalysisOptions&,
                                           const Headway&);
template ParallelAnalysis parallelAnalysis(const View<double>&, const ParallelAnalysisOptions&,
                                           const Headway&);

}  // namespace lf

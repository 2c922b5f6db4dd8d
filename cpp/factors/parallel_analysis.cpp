#include "factors/parallel_analysis.h"

#include <algorithm>

#include "factors/chance_eigenvalues.h"
#include "factors/completion.h"
#include "factors/simulation.h"
#include "linalg/decompositions.h"
#include "linalg/products.h"
#include "runtime/finite.h"

namespace lf {
namespace {

/// For each entry of what `draw` gives, its quantile over the simulations.
Vector simulateThresholds(Index size, const ParallelAnalysisOptions& options,
                          const Headway& headway, const std::function<Vector(Random&)>& draw) {
  const Index count = options.simulations;
  Matrix draws(size, count);
  simulate(count, options.seed, headway,
           [&](Index i, Random& random) { draws.col(i) = draw(random); });
  const double position = options.quantile * static_cast<double>(count - 1);
  Vector thresholds(size);
  for (Index i = 0; i < size; ++i) {
    double* row = draws.row(i).data();
    std::sort(row, row + count);
    thresholds[i] = valueAt(row, position);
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

Vector stacked(const Spectra& spectra) {
  return (Vector(2 * spectra.plain.size()) << spectra.reduced, spectra.plain).finished();
}

/// `thresholds` are those of stacked spectra. The strict test counts factors as it does components.
ParallelAnalysis countAbove(const Vector& thresholds, const EstimatedMoments& estimate,
                            bool isStrict, const ParallelAnalysisOptions& options,
                            const Headway& headway) {
  const Index d = estimate.moments.mean.size();
  Matrix correlation = estimate.moments.correlation();
  ParallelAnalysis result;
  const auto countFactors = [&] {
    result.factors = isStrict ? compare(symmetricEigenvalues(correlation), thresholds.tail(d))
                              : compare(reducedEigenvalues(correlation), thresholds.head(d));
    return result.factors.count;
  };
  if (const PairCounts* pairs = estimate.unevenPairs()) {
    // One factor more, until the correlations that they complete show no further one.
    Completion completion(correlation, *pairs);
    for (correlation = completion.withEvenNoise(); countFactors() > completion.factors();
         correlation = completion.withEvenNoise()) {
      headway.reach(static_cast<double>(completion.factors()) /
                    static_cast<double>(result.factors.count));
      completion.addFactor();
    }
  } else {
    countFactors();
  }
  if (options.wantsComponents) {
    headway.reach(0.5);
    result.components = compare(symmetricEigenvalues(correlation), thresholds.tail(d));
  }
  headway.reach(1);
  return result;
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
        return stacked(drawChanceSpectra(d, estimate.pairedCount() - 1, random));
      });

  // Pairwise correlations are noisier, and only the stricter test holds for them.
  const bool isStrict = estimate.pairs && !estimate.gaps;
  return countAbove(thresholds, estimate, isStrict, options, headway.stage(share, 1));
}

ParallelAnalysis parallelAnalysis(const Polychoric& polychoric,
                                  const ParallelAnalysisOptions& options, const Headway& headway) {
  const EstimatedMoments& estimate = polychoric.estimate;
  requireRows(estimate.moments.count, 3, "parallelAnalysis");
  const Index d = polychoric.answers.cols();
  const Vector thresholds =
      simulateThresholds(2 * d, options, headway.stage(0, 0.97), [&](Random& random) {
        Answers shuffled = polychoric.answers;
        shuffled.shuffle(random);
        Report unheard;
        Matrix correlation = polychoricMatrix(shuffled, unheard);
        if (const PairCounts* pairs = estimate.unevenPairs()) {
          correlation = Completion(correlation, *pairs).withEvenNoise();
        }
        return stacked({symmetricEigenvalues(correlation), reducedEigenvalues(correlation)});
      });
  ParallelAnalysis result =
      countAbove(thresholds, estimate, false, options, headway.stage(0.97, 1));
  result.report = polychoric.report;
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

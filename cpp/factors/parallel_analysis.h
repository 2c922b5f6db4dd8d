// Horn's parallel analysis: keep the leading eigenvalues that exceed those of uncorrelated data of
// the same shape.
#pragma once

#include "factors/correlations.h"
#include "factors/polychoric.h"

namespace lf {

struct ParallelAnalysisOptions {
  Index simulations = 40;
  double quantile = 0.95;
  Seed seed = kDefaultSeed;
  bool wantsComponents = true;
};

struct Scree {
  Vector eigenvalues;
  Vector thresholds;  ///< That quantile of the simulated eigenvalues.
  Index count = 0;    ///< How many lead before the first that does not pass.
};

struct ParallelAnalysis {
  /// Of the correlation matrix with the communalities of one minres factor on its diagonal, as in
  /// R's psych. Without a correlation matrix, the same as `components`.
  Scree factors;
  Scree components;  ///< Of the correlation matrix itself.
  Report report{};
};

ParallelAnalysis parallelAnalysis(const EstimatedMoments& estimate,
                                  const ParallelAnalysisOptions& options, const Headway& headway);

/// Polychoric correlations are noisier than Pearson's, so chance is simulated by shuffling the
/// answers themselves.
ParallelAnalysis parallelAnalysis(const Polychoric& polychoric,
                                  const ParallelAnalysisOptions& options, const Headway& headway);

/// For standardized rows that have no regular correlation matrix.
ParallelAnalysis parallelAnalysis(const Observations& data, const ParallelAnalysisOptions& options,
                                  const Headway& headway);

template <class T>
ParallelAnalysis parallelAnalysis(const View<T>& x, const ParallelAnalysisOptions& options,
                                  const Headway& headway);

}  // namespace lf

// Horn's parallel analysis: keep the leading eigenvalues that exceed those of uncorrelated data of
// the same shape.
#pragma once

#include "gaussian/observations.h"

namespace lf {

struct ParallelAnalysisOptions {
  Index simulations = 40;
  double quantile = 0.95;
  Seed seed = kDefaultSeed;
};

struct Scree {
  Vector eigenvalues;
  Vector thresholds;  ///< That quantile of the simulated eigenvalues.
  Index count = 0;    ///< How many lead before the first that does not pass.
};

struct ParallelAnalysis {
  /// Of the correlation matrix with the communalities of one minres factor on its diagonal, as in
  /// R's psych. Without a regular correlation matrix, the same as `components`.
  Scree factors;
  Scree components;  ///< Of the correlation matrix itself.
};

ParallelAnalysis parallelAnalysis(const Moments& moments, const ParallelAnalysisOptions& options);

/// For standardized rows that have no regular correlation matrix. Gaps count as the mean.
ParallelAnalysis parallelAnalysis(const Observations& data, const ParallelAnalysisOptions& options);

}  // namespace lf

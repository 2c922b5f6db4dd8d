// The mean and covariance of rows with gaps, under no model but the Gaussian.
#pragma once

#include "gaussian/observations.h"

namespace lf {

/// What gaps leave of the evidence. Log-likelihoods are means over the rows that are not empty.
struct GapEvidence {
  double logLikelihood;             ///< At the estimate.
  double independentLogLikelihood;  ///< At the best model with no correlation.
  /// A covariance rests on the rows that have both its columns: about this many.
  double pairedCount;

  [[nodiscard]] double nullDiscrepancy() const {
    return 2 * (logLikelihood - independentLogLikelihood);
  }
};

struct EstimatedMoments {
  Moments moments;
  std::optional<GapEvidence> gaps{};

  /// For comparing eigenvalues with chance.
  [[nodiscard]] Moments withPairedCount() const {
    return {gaps ? gaps->pairedCount : moments.count, moments.mean, moments.covariance,
            moments.precision};
  }
};

/// The maximum-likelihood estimate, by EM; `count` leaves out empty rows. Gives nothing when there
/// is none: when the covariance is singular, or the rows are too few for their columns and gaps.
template <class T>
std::optional<EstimatedMoments> unrestrictedMoments(const View<T>& x,
                                                    const ColumnSummary& observed);

}  // namespace lf

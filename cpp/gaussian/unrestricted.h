// The mean and covariance of rows with gaps, under no model but the Gaussian.
#pragma once

#include "gaussian/gap_pattern.h"
#include "linalg/decompositions.h"
#include "runtime/headway.h"

namespace lf {

/// What gaps leave of the evidence. Log-likelihoods are means over the rows that are not empty.
struct GapEvidence {
  double logLikelihood;             ///< At the estimate.
  double independentLogLikelihood;  ///< At the best model with no correlation.

  [[nodiscard]] double nullDiscrepancy() const {
    return 2 * (logLikelihood - independentLogLikelihood);
  }
};

struct EstimatedMoments {
  Moments moments;
  std::optional<PairCounts> pairs{};  ///< If there are gaps.
  std::optional<GapEvidence> gaps{};  ///< If the estimate is also the most likely one.

  /// The number of rows that a correlation rests on.
  [[nodiscard]] double pairedCount() const {
    return pairs ? std::max(pairs->reference(), 3.0) : moments.count;
  }

  [[nodiscard]] const PairCounts* unevenPairs() const {
    return pairs && !pairs->areEven() ? &*pairs : nullptr;
  }

  [[nodiscard]] double unseenPairs() const { return pairs ? pairs->unseenPairs() : 0; }

  /// With 0 for the pairs that no row has.
  [[nodiscard]] Matrix whereSeen(const Matrix& values) const {
    return pairs ? values.cwiseProduct(pairs->seen()) : values;
  }
};

/// The maximum-likelihood estimate, by EM; `count` leaves out empty rows. Gives nothing when there
/// is none: when the covariance is singular, or the rows are too few for their columns and gaps.
template <class T>
std::optional<EstimatedMoments> unrestrictedMoments(const View<T>& x, const ColumnSummary& observed,
                                                    const Headway& headway = {});

/// Standardized rows, for many E steps: the complete ones are summed once.
class SplitRows {
 public:
  /// The columns' means and variances are those to standardize by.
  SplitRows(const Matrix& x, const ColumnSummary& columns);
  explicit SplitRows(Moments complete) : complete_(std::move(complete)) {}

  struct Expected {
    Moments moments;
    double deviance;  ///< −2 log-likelihood of a row, less log 2π for each entry.
  };

  [[nodiscard]] bool hasGaps() const { return gappy_.rows() > 0; }

  /// Under the Gaussian with this mean and inverse covariance.
  [[nodiscard]] Expected expectedUnder(const Vector& mean, const Inverse& precision) const;

 private:
  Moments complete_;
  Matrix gappy_;
};

/// Of standardized rows, pair by pair, so it always exists but need not be positive definite. Gives
/// nothing for so many columns that a d × d matrix would slow a fit down.
std::optional<EstimatedMoments> pairwiseMoments(const Observations& data);

}  // namespace lf

// The correlations of the responses that lie behind answers on a scale.
#pragma once

#include "factors/answers.h"
#include "gaussian/unrestricted.h"

namespace lf {

enum class Correlation : std::uint8_t { kPearson, kPolychoric };

/// Pair by pair, so it need not be positive definite. `report` hears of tables that were corrected.
Matrix polychoricMatrix(const Answers& answers, Report& report, const Headway& headway = {});

/// Raises negative eigenvalues to just above 0 and restores the diagonal, with a warning.
void smoothCorrelations(Matrix& correlation, Report& report);

struct Polychoric {
  /// Smooths the matrix if that is wanted and needed, and every pair of items has rows.
  Polychoric(const Matrix& x, const Headway& headway, bool smooths = true);

  /// Refuses, by name, a pair of items that no row has. Such a pair's correlation is 0.
  void requireAllPairs(const char* purpose) const;

  /// Makes it NaN instead, with a warning.
  void markUnseenPairs();

  Answers answers;
  EstimatedMoments estimate;  ///< Of the responses: means of 0, and variances of 1.
  Report report;
};

}  // namespace lf

// The one decision on rank, and whitening within that rank. Both work on standardized columns, so
// that a column in other units is not mistaken for a null direction.
#pragma once

#include "linalg/decompositions.h"
#include "runtime/report.h"
#include "stats/moments.h"

namespace lf {

/// The positions of those eigenvalues of a correlation matrix that rounding cannot explain.
/// `rounding` is the variance that the data's own rounding may give each of those directions.
Indices significantDirections(const Vector& values, const Vector& rounding);

struct Whitening {
  Matrix whiten;             ///< rank × d: z = whiten (x − mean) has unit covariance.
  Matrix unwhiten;           ///< rank × d: x − mean = unwhitenᵀ z.
  Indices redundantColumns;  ///< Those that are constant or that others determine.

  /// `mostRank` is for a caller who knows that the rank can be no more.
  explicit Whitening(const Moments& moments, std::optional<Index> mostRank = std::nullopt);

  [[nodiscard]] Index rank() const { return whiten.rows(); }

  /// The number of components to fit: `wanted`, or the rank. Warns if the rank is not full.
  Index componentCount(std::optional<Index> wanted, Report& report, bool nameCulprits = true) const;
};

void warnOfRank(Report& report, Index rank, Index features, const Indices& redundantColumns);

/// Refuses more columns than rows, which for signals nearly always means a transposed input.
void requireTall(Index rows, Index cols, const char* model);

}  // namespace lf

// Intervals for the standardized loadings, from refits to rows drawn with replacement.
#pragma once

#include "factors/factor_analysis.h"

namespace lf {

/// The standardized loadings that the rows with these numbers give, in any order and signs.
using Refit = std::function<Matrix(const Indices&)>;

/// The 2.5% and 97.5% points, with each refit aligned to `loadings`. A refit that throws is left
/// out, and `report` hears if many were.
Intervals bootstrapLoadings(const Matrix& loadings, Index rows, const FactorOptions& options,
                            const Refit& refit, Report& report, const Headway& headway);

/// Refits that begin at `model`, with one start for each solver. For an exploratory fit to rows
/// whose gaps are even. All the arguments must outlive the result.
Refit warmRefit(const Matrix& x, const FactorModel& model, const FactorOptions& options);

Matrix rowsAt(const Matrix& x, const Indices& rows);

}  // namespace lf

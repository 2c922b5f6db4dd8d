// Correlations from 16-bit integers, of which a vector multiplies twice as many as it does floats.
#pragma once

#include "stats/column_summary.h"

namespace lf {

/// The rounding of each value, as a share of its column's deviation. A correlation errs by about
/// this over the root of the number of rows.
inline constexpr double kRoughRounding = 1e-4;

/// About the means in `columns`, with zeros for a constant column. The rows must be finite.
Rows<float> roughCorrelation(const View<float>& x, const ColumnSummary& columns);

}  // namespace lf

// A factor analysis with any of what questionnaires call for: polychoric correlations, a pattern
// to confirm, and intervals.
#pragma once

#include "factors/factor_analysis.h"

namespace lf {

Fitted<FactorModel> studyFactors(const Matrix& x, const FactorOptions& options,
                                 const Observer<FactorModel>& observer);

}  // namespace lf

// Confirmatory factor analysis. Features that the pattern does not name take no part in the fit or
// its test, and load on nothing.
#pragma once

#include "factors/factor_analysis.h"

namespace lf {

/// With polychoric correlations the model is that of the responses.
Fitted<FactorModel> confirmFactors(const Matrix& x, const FactorOptions& options,
                                   const Observer<FactorModel>& observer, bool wantsInference);
Fitted<FactorModel> confirmFactors(const Moments& moments, const FactorOptions& options,
                                   const Observer<FactorModel>& observer);

}  // namespace lf

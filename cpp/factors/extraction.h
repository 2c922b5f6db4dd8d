// Factors from a correlation matrix R. For given uniquenesses Ψ the best loadings follow from an
// eigendecomposition, so a quasi-Newton method need only search over Ψ (Jöreskog 1967).
#pragma once

#include "gaussian/gaussian_model.h"
#include "runtime/report.h"

namespace lf {

/// The least uniqueness allowed, as in R's factanal. A variable that reaches it is a Heywood case.
inline constexpr double kLeastUniqueness = 0.005;
inline constexpr Stopping kExtractionStopping{1000, 1e-7};

/// The objective is the mean log-likelihood of a standardized row, plus `offset`.
Fitted<GaussianModel> extractByLikelihood(const Matrix& correlation, Index k,
                                          const Stopping& stopping, double offset = 0,
                                          const Observer<GaussianModel>& observer = {});

/// The objective is half the sum of squares of R − W Wᵀ − Ψ.
Fitted<GaussianModel> extractByMinres(const Matrix& correlation, Index k, const Stopping& stopping,
                                      const Observer<GaussianModel>& observer = {});

}  // namespace lf

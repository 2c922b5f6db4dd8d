// The two ways to fit a pattern, each with its standard errors and its test, as lavaan has them.
#pragma once

#include "factors/fit_indices.h"
#include "factors/pattern.h"
#include "factors/polychoric.h"

namespace lf {

struct PatternTask {
  Pattern pattern;
  Stopping stopping;
  Observer<GaussianModel> observer;
  bool wantsInference;  ///< Without it there are no errors and no indices, which a refit can spare.
};

/// For standardized features.
struct PatternEstimate {
  Fitted<GaussianModel> fit;
  FitIndices indices{};
  /// Of the estimates of the first parameters: at least the loadings and Φ.
  std::optional<Matrix> covariance{};
};

/// Maximum likelihood. With gaps it is full-information, and needs the `rows`.
PatternEstimate fitByLikelihood(const PatternTask& task, const EstimatedMoments& estimate,
                                const Matrix& rows);

/// Least squares, with each correlation weighted by its precision. The errors and the test allow
/// for how the correlations covary (WLSMV; Asparouhov and Muthén 2010).
PatternEstimate fitByWeightedSquares(const PatternTask& task, const Polychoric& polychoric);

/// ½ tr(C⁻¹ Cₐ C⁻¹ C_b): what a complete row is expected to tell of each two parameters but b.
Matrix expectedInformation(const Pattern& pattern, const GaussianModel& model);

/// Adds the indices that follow from the statistic, and from that of the model with no correlation.
void addTestOfFit(FitIndices& indices, double chiSquare, double nullChiSquare, double nullDof,
                  double rows);

}  // namespace lf

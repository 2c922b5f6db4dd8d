// How well a factor model reproduces a correlation matrix, by the conventions of R's psych. The
// SRMR is lavaan's.
#pragma once

#include <array>

#include "gaussian/gaussian_model.h"
#include "gaussian/unrestricted.h"

namespace lf {

/// An index that has no meaning for a fit is absent.
struct FitIndices {
  std::optional<double> dof;
  std::optional<double> srmr;
  std::optional<double> chiSquare;
  std::optional<double> pValue;
  std::optional<double> rmsea;
  std::optional<std::array<double, 2>> rmseaInterval;  ///< 90%
  std::optional<double> tli;
  std::optional<double> cfi;
  std::optional<double> bic;
};

/// The correlations that k factors leave free to disagree. Negative when they are not identified.
double degreesOfFreedom(Index features, Index k);

/// Twice the log-likelihood per row that is lost against the unrestricted model.
struct Discrepancies {
  double fitted;
  double null;  ///< By the model with no correlation.
};

/// `dof` and `srmr`, which need no likelihood.
FitIndices descriptiveIndices(const GaussianModel& model, const EstimatedMoments& estimate);

/// `model` is of the standardized data. With gaps, the correlations alone would overstate the
/// evidence, so the caller gives the discrepancies.
FitIndices fitIndices(const GaussianModel& model, const EstimatedMoments& estimate,
                      std::optional<Discrepancies> given);

/// The likelihood-ratio statistic for k factors, with Bartlett's correction for small samples.
double correctedChiSquare(double discrepancy, double count, Index features, Index k);

}  // namespace lf

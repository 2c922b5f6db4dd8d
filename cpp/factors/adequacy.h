// Whether variables are correlated enough for factor analysis to be worth it.
#pragma once

#include "factors/polychoric.h"

namespace lf {

/// Kaiser, Meyer and Olkin's measure: Σ r² / (Σ r² + Σ partial r²), off the diagonal.
struct SamplingAdequacy {
  double overall;
  Vector perFeature;
  Report report{};
};

SamplingAdequacy kmo(const EstimatedMoments& estimate);
SamplingAdequacy kmo(const Polychoric& polychoric);

/// Bartlett's test of the hypothesis that the correlation matrix is the identity.
struct Sphericity {
  double chiSquare;
  double dof;
  double pValue;
  Report report{};
};

Sphericity bartlettSphericity(const EstimatedMoments& estimate);

}  // namespace lf

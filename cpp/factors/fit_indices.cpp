#include "factors/fit_indices.h"

#include "factors/rmsea.h"
#include "linalg/decompositions.h"
#include "stats/distributions.h"

namespace lf {

double degreesOfFreedom(Index features, Index k) {
  return (square(static_cast<double>(features - k)) - static_cast<double>(features + k)) / 2;
}

double correctedChiSquare(double discrepancy, double count, Index features, Index k) {
  return (count - 1 - static_cast<double>(2 * features + 5 + 4 * k) / 6) * discrepancy;
}

FitIndices descriptiveIndices(const GaussianModel& model, const EstimatedMoments& estimate) {
  const Index d = model.features();
  const Matrix residuals = estimate.whereSeen(estimate.moments.correlation() - model.covariance());
  // Over one triangle, with the diagonal.
  const double squares = (residuals.squaredNorm() + residuals.diagonal().squaredNorm()) / 2;
  const double entries = degreesOfFreedom(d + 1, 0) - estimate.unseenPairs();
  return {.dof = std::max(degreesOfFreedom(d, model.components()) - estimate.unseenPairs(), 0.0),
          .srmr = std::sqrt(squares / entries)};
}

FitIndices fitIndices(const GaussianModel& model, const EstimatedMoments& estimate,
                      std::optional<Discrepancies> given) {
  const Index d = model.features();
  const Index k = model.components();
  const double count = estimate.moments.count;
  FitIndices indices = descriptiveIndices(model, estimate);
  if (estimate.moments.isSmoothed) return indices;
  const double dof = indices.dof.value_or(0);
  const double nullDof = degreesOfFreedom(d, 0) - estimate.unseenPairs();

  const Matrix correlation = estimate.moments.correlation();
  const auto observed = choleskyFactor(correlation);
  const auto fitted = invertPositiveDefinite(model.covariance());
  const double multiplier = correctedChiSquare(1, count, d, k);
  if (!observed || !fitted || multiplier <= 0 || count <= static_cast<double>(d)) return indices;
  // F = log det C − log det R + tr(C⁻¹ R) − d
  const double logDeterminant = 2 * observed->diagonal().array().log().sum();
  const double trace = fitted->matrix.cwiseProduct(correlation).sum();
  const Discrepancies discrepancies = given.value_or(Discrepancies{
      fitted->logDeterminant - logDeterminant + trace - static_cast<double>(d), -logDeterminant});
  const double discrepancy = std::max(0.0, discrepancies.fitted);
  const double chiSquare = multiplier * discrepancy;
  indices.chiSquare = chiSquare;
  indices.bic = chiSquare - dof * std::log(count);
  if (dof == 0) return indices;

  indices.pValue = chiSquareTail(chiSquare, dof);
  indices.rmsea = std::sqrt(std::max(0.0, chiSquare / (dof * count) - 1 / (count - 1)));
  indices.rmseaInterval = rmseaInterval(chiSquare, dof, count - 1);

  // These compare with the model of no factors, and mean nothing if that fits already.
  const double nullDiscrepancy = discrepancies.null;
  const double nullExcess = correctedChiSquare(nullDiscrepancy, count, d, 0) - nullDof;
  const double nullRatio = nullDiscrepancy / nullDof;
  if (nullExcess <= 0 || nullRatio <= 1 / multiplier) return indices;
  indices.tli = (nullRatio - discrepancy / dof) / (nullRatio - 1 / multiplier);
  indices.cfi = std::clamp(1 - (chiSquare - dof) / nullExcess, 0.0, 1.0);
  return indices;
}

}  // namespace lf

#include "factors/adequacy.h"

#include "factors/correlations.h"
#include "factors/fit_indices.h"
#include "linalg/decompositions.h"
#include "runtime/error.h"
#include "stats/distributions.h"

namespace lf {
namespace {

Inverse inverseCorrelation(const Moments& moments, const char* purpose) {
  const Index d = moments.mean.size();
  if (d < 2) refuse("shape", purpose, " needs at least 2 columns, and got ", d, ".");
  requireRows(moments.count, d + 1, purpose);
  requireIndependentColumns(moments);
  return invert(moments.correlation());
}

Vector offDiagonalSquares(Matrix matrix) {
  matrix.diagonal().setZero();
  return matrix.rowwise().squaredNorm();
}

}  // namespace

SamplingAdequacy kmo(const EstimatedMoments& estimate) {
  const Moments& moments = estimate.moments;
  const Matrix inverse = inverseCorrelation(moments, "kmo").matrix;
  const Vector factors = inverse.diagonal().array().rsqrt();
  // The tiny term gives an uncorrelated variable the limit of the ratio, ½.
  const Vector plain =
      offDiagonalSquares(estimate.whereSeen(moments.correlation())).array() + 1e-300;
  const Vector partial =
      offDiagonalSquares(estimate.whereSeen(factors.asDiagonal() * inverse * factors.asDiagonal()))
          .array() +
      1e-300;
  return {plain.sum() / (plain + partial).sum(), plain.cwiseQuotient(plain + partial)};
}

SamplingAdequacy kmo(const Polychoric& polychoric) {
  polychoric.requireAllPairs("kmo");
  SamplingAdequacy result = kmo(polychoric.estimate);
  result.report = polychoric.report;
  return result;
}

Sphericity bartlettSphericity(const EstimatedMoments& estimate) {
  const auto& [moments, pairs, gaps] = estimate;
  const Index d = moments.mean.size();
  const double logDeterminant = inverseCorrelation(moments, "bartlettSphericity").logDeterminant;
  const double discrepancy = gaps ? gaps->nullDiscrepancy() : -logDeterminant;
  const double chiSquare = correctedChiSquare(std::max(discrepancy, 0.0), moments.count, d, 0);
  const double dof = degreesOfFreedom(d, 0) - estimate.unseenPairs();
  return {chiSquare, dof, chiSquareTail(chiSquare, dof)};
}

}  // namespace lf

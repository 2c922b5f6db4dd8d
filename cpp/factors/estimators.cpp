#include "factors/estimators.h"

#include "factors/reporting.h"
#include "factors/rmsea.h"
#include "linalg/decompositions.h"
#include "linalg/products.h"
#include "stats/distributions.h"

namespace lf {
namespace {

/// The mean deviance of a row. By Fisher's identity its derivatives are those for complete rows
/// with the expected moments: P − P (S + δ δᵀ) P and −2 P δ, for P = C⁻¹ and the mean's error δ.
Misfit devianceOf(const SplitRows& rows, const Vector& mean, const Matrix& covariance) {
  const Index d = mean.size();
  const auto precision = invertPositiveDefinite(covariance);
  if (!precision) return {kInfinity, covariance, mean};
  const Matrix& p = precision->matrix;
  const auto [moments, deviance] = rows.expectedUnder(mean, *precision);
  Misfit misfit{deviance, product<double>(product<double>(p, moments.covariance), p),
                Vector::Zero(d)};
  Vector& pull = misfit.byMean;
  for (Index i = 0; i < d; ++i) {
    for (Index j = 0; j < d; ++j) pull[i] += 2 * p(i, j) * (mean[j] - moments.mean[j]);
    for (Index j = 0; j <= i; ++j) {
      misfit.byCovariance(i, j) = p(i, j) - misfit.byCovariance(i, j) - pull[i] * pull[j] / 4;
    }
  }
  mirrorLower(misfit.byCovariance);
  return misfit;
}

/// Half the deviance's curvature, by differences of its gradient. With gaps only this is right.
Matrix observedInformation(const Pattern& pattern, const GaussianModel& model,
                           const Discrepancy& deviance, const Headway& headway) {
  constexpr double kStep = 1e-7;
  GaussianModel slopes = deviance(model).byParametersOf(model);
  const std::vector<double*> here = pattern.parametersIn(slopes);
  const Index count = std::ssize(here);
  Matrix information(count, count);
  for (Index a = 0; a < count; ++a) {
    GaussianModel moved = model;
    *pattern.parametersIn(moved)[a] += kStep;
    mirrorLower(moved.factorCorrelation);
    moved = deviance(moved).byParametersOf(moved);
    const std::vector<double*> there = pattern.parametersIn(moved);
    for (Index b = 0; b <= a; ++b) information(a, b) = (*there[b] - *here[b]) / (2 * kStep);
    headway.reach(static_cast<double>(a + 1) / static_cast<double>(count));
  }
  mirrorLower(information);
  return information;
}

}  // namespace

Matrix expectedInformation(const Pattern& pattern, const GaussianModel& model) {
  const Tangents tangents(pattern, model);
  const Matrix precision = invert(model.covariance()).matrix;
  const Matrix pulled = product<double>(tangents.u, precision);
  const Matrix uv = rowProducts<double>(pulled, tangents.v);
  const Matrix vv = rowProducts<double>(product<double>(tangents.v, precision), tangents.v);
  Matrix information = rowProducts<double>(pulled, tangents.u);
  for (Index a = 0; a < uv.rows(); ++a) {
    for (Index b = 0; b < uv.rows(); ++b) {
      information(a, b) = information(a, b) * vv(a, b) + uv(a, b) * uv(b, a);
    }
  }
  return information;
}

void addTestOfFit(FitIndices& indices, double chiSquare, double nullChiSquare, double nullDof,
                  double rows) {
  const double dof = indices.dof.value_or(0);
  chiSquare = std::max(chiSquare, 0.0);
  indices.chiSquare = chiSquare;
  if (dof == 0) return;
  const double excess = std::max(chiSquare - dof, 0.0);
  indices.pValue = chiSquareTail(chiSquare, dof);
  indices.rmsea = std::sqrt(excess / (dof * rows));
  indices.rmseaInterval = rmseaInterval(chiSquare, dof, rows);
  if (nullChiSquare <= nullDof) return;
  indices.cfi = 1 - excess / std::max(excess, nullChiSquare - nullDof);
  indices.tli = (nullChiSquare / nullDof - chiSquare / dof) / (nullChiSquare / nullDof - 1);
}

PatternEstimate fitByLikelihood(const PatternTask& task, const EstimatedMoments& estimate,
                                const Matrix& rows) {
  const auto& [moments, pairs, gaps] = estimate;
  const Index d = moments.mean.size();
  const auto features = static_cast<double>(d);
  const Matrix correlation = moments.correlation();
  const SplitRows split = gaps ? SplitRows(rows, moments.columns())
                               : SplitRows(Moments{moments.count, Vector::Zero(d), correlation});
  const Discrepancy deviance = [&](const GaussianModel& model) {
    return devianceOf(split, model.mean, model.covariance());
  };
  const double least = devianceOf(split, Vector::Zero(d), correlation).value;
  // The mean log-likelihood of a row in the data's units is this, less half the deviance.
  double offset = gaps ? gaps->logLikelihood + least / 2 : 0;
  for (Index j = 0; j < d && !gaps; ++j) {
    offset -= std::log(2 * std::numbers::pi * moments.covariance(j, j)) / 2;
  }
  const double fitShare = gaps ? 0.35 : 1;
  PatternEstimate result{fitPattern(
      task.pattern, correlation, deviance, task.stopping,
      [&](double value) { return offset - value / 2; }, duringStage(task.observer, 0, fitShare))};
  if (!task.wantsInference) return result;

  const auto& [model, report] = result.fit;
  Matrix covariance = invertInformation(task.pattern, expectedInformation(task.pattern, model));
  const auto parameters = static_cast<double>(covariance.rows());
  // With gaps the means count too, as parameters and as residuals.
  const double means = gaps ? features : 0;
  const double entries = degreesOfFreedom(d + 1, 0) - estimate.unseenPairs();
  const double squares = entries * square(descriptiveIndices(model, estimate).srmr.value_or(0));
  result.indices = {.dof = std::max(entries - parameters, 0.0),
                    .srmr = std::sqrt((squares + model.mean.squaredNorm()) / (entries + means))};
  if (moments.isSmoothed) return result;

  const double n = moments.count;
  const double reached = deviance(model).value;
  addTestOfFit(result.indices, n * (reached - least),
               n * (gaps ? gaps->nullDiscrepancy() : features - least), entries - features, n);
  result.indices.bic = n * (reached - 2 * offset) + (parameters + means) * std::log(n);
  if (gaps) {
    const Matrix information = observedInformation(
        task.pattern, model, deviance, afterFit(task.observer, result.fit).stage(fitShare, 1));
    // Only at a free optimum must it be positive definite.
    if (!report.warnings.empty() && !choleskyFactor(information)) return result;
    covariance = invertInformation(task.pattern, information);
  }
  covariance /= n;
  result.covariance = std::move(covariance);
  return result;
}

}  // namespace lf

#include "factors/extraction.h"

#include <numbers>

#include "linalg/lanczos.h"
#include "linalg/lbfgs.h"

namespace lf {
namespace {

/// A criterion at one Ψ, with the loadings that are best there.
struct Profile {
  Slope slope;
  GaussianModel model;
};

GaussianModel standardModel(Matrix loadings, const Vector& uniquenesses) {
  return GaussianModel::uncorrelated(Vector::Zero(uniquenesses.size()), std::move(loadings),
                                     uniquenesses);
}

/// The diagonal of W Wᵀ + Ψ − R.
Vector excessVariance(const GaussianModel& model) {
  return (model.loadings.rowwise().squaredNorm() + model.noise).array() - 1;
}

// With (λ, U) the leading eigenpairs of Ψ^(−½) R Ψ^(−½), W = Ψ^½ U (λ − 1)^½, and
//   log det C + tr(C⁻¹ R) = Σ (log ψ + 1/ψ) + Σ (log λ − λ + 1).
Profile likelihoodProfile(const Matrix& correlation, Index k, const Vector& logUniquenesses) {
  const Vector psi = logUniquenesses.array().exp();
  const Vector factors = psi.array().rsqrt();
  const Eigenpairs pairs =
      leadingEigen<double>(factors.asDiagonal() * correlation * factors.asDiagonal(), k);
  const Eigen::ArrayXd values = pairs.values.array().max(1);
  const GaussianModel model =
      standardModel(psi.cwiseSqrt().asDiagonal() * pairs.vectors.transpose() *
                        (values - 1).sqrt().matrix().asDiagonal(),
                    psi);
  const double value =
      logUniquenesses.sum() + psi.cwiseInverse().sum() + (values.log() - values + 1).sum();
  return {{value, excessVariance(model).cwiseQuotient(psi)}, model};
}

// With (λ, U) the leading eigenpairs of R − Ψ, W = U λ^½.
Profile minresProfile(const Matrix& correlation, Index k, const Vector& psi) {
  Matrix reduced = correlation;
  reduced.diagonal() -= psi;
  const Eigenpairs pairs = leadingEigen(reduced, k);
  const Vector values = pairs.values.cwiseMax(0);
  const GaussianModel model =
      standardModel(pairs.vectors.transpose() * values.cwiseSqrt().asDiagonal(), psi);
  return {{(reduced.squaredNorm() - values.squaredNorm()) / 2, excessVariance(model)}, model};
}

/// Jöreskog's start: a little under the variance that the other variables leave unexplained.
Vector startingUniquenesses(const Matrix& correlation, Index k) {
  const Index d = correlation.rows();
  const auto inverse = invertPositiveDefinite(correlation);
  if (!inverse) return Vector::Constant(d, 0.5);
  const double share = 1 - 0.5 * static_cast<double>(k) / static_cast<double>(d);
  return share * inverse->matrix.diagonal().cwiseInverse();
}

struct Search {
  std::function<Profile(const Vector&)> profile;
  std::function<double(double)> objective;  ///< What is reported for a value of the criterion.
  Vector start;
  double lower;
  double upper;

  Fitted<GaussianModel> run(const Stopping& stopping, const Observer<GaussianModel>& observer) {
    Report report;
    const auto onStep = [&](const Vector& point, double value, double fraction) {
      recordIteration(report, observer, objective(value), fraction,
                      [&] { return profile(point).model; });
    };
    const auto evaluate = [&](const Vector& point) { return profile(point).slope; };
    const Minimum minimum = minimizeInBox({evaluate, lower, upper, onStep}, start, stopping);
    report.finish(minimum.termination, "Factor analysis");
    return {profile(minimum.point).model, report};
  }
};

}  // namespace

Fitted<GaussianModel> extractByLikelihood(const Matrix& correlation, Index k,
                                          const Stopping& stopping, double offset,
                                          const Observer<GaussianModel>& observer) {
  const double constant = static_cast<double>(correlation.rows()) * std::log(2 * std::numbers::pi);
  return Search{[&](const Vector& point) { return likelihoodProfile(correlation, k, point); },
                [&](double value) { return offset - (constant + value) / 2; },
                startingUniquenesses(correlation, k).array().log(), std::log(kLeastUniqueness), 0}
      .run(stopping, observer);
}

Fitted<GaussianModel> extractByMinres(const Matrix& correlation, Index k, const Stopping& stopping,
                                      const Observer<GaussianModel>& observer) {
  return Search{[&](const Vector& point) { return minresProfile(correlation, k, point); },
                [](double value) { return std::max(value, 0.0); },
                startingUniquenesses(correlation, k), kLeastUniqueness, 1}
      .run(stopping, observer);
}

}  // namespace lf

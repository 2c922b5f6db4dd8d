#include "factors/profile.h"

#include "linalg/lanczos.h"

namespace lf {

Profile::Profile(const Matrix& correlation, Index k, Criterion criterion)
    : correlation_(&correlation),
      k_(k),
      criterion_(criterion),
      unexplained_(Vector::Constant(correlation.rows(), 0.5)) {
  if (const auto inverse = invertPositiveDefinite(correlation)) {
    unexplained_ = inverse->matrix.diagonal().cwiseInverse();
    logDeterminant_ = inverse->logDeterminant;
  }
}

Vector Profile::usualStart() const {
  const double share = 1 - 0.5 * static_cast<double>(k_) / static_cast<double>(unexplained_.size());
  return share * unexplained_;
}

const Eigenpairs& Profile::whitenedPairs(const Vector& uniquenesses) const {
  if (whitened_.uniquenesses.size() == 0 || whitened_.uniquenesses != uniquenesses) {
    const Vector factors = uniquenesses.array().rsqrt();
    const Matrix whitened = factors.asDiagonal() * correlation() * factors.asDiagonal();
    whitened_ = {uniquenesses, leadingEigen(whitened, k_, &work_)};
  }
  return whitened_.pairs;
}

const Eigenpairs& Profile::reducedPairs(const Vector& uniquenesses) const {
  if (reduced_.uniquenesses.size() == 0 || reduced_.uniquenesses != uniquenesses) {
    Matrix reduced = correlation();
    reduced.diagonal() -= uniquenesses;
    reduced_ = {uniquenesses, leadingEigen(reduced, k_, &work_)};
  }
  return reduced_.pairs;
}

// With (λ, U) the eigenpairs, W = Ψ^½ U (λ − 1)^½ for the likelihood, and U λ^½ for minres.
GaussianModel Profile::modelAt(const Vector& uniquenesses) const {
  const bool whitens = criterion_ == Criterion::kLikelihood;
  const Eigenpairs& pairs = whitens ? whitenedPairs(uniquenesses) : reducedPairs(uniquenesses);
  const Vector lengths = (pairs.values.array() - (whitens ? 1 : 0)).max(0).sqrt();
  Matrix loadings = pairs.vectors.transpose() * lengths.asDiagonal();
  if (whitens) loadings = uniquenesses.cwiseSqrt().asDiagonal() * loadings;
  return GaussianModel::uncorrelated(Vector::Zero(uniquenesses.size()), std::move(loadings),
                                     uniquenesses);
}

Vector Profile::excessVariance(const Vector& uniquenesses) const {
  return (modelAt(uniquenesses).loadings.rowwise().squaredNorm() + uniquenesses).array() - 1;
}

// log det C + tr(C⁻¹ R) = Σ (log ψ + 1/ψ) + Σ (log λ − λ + 1)
double Profile::deviance(const Vector& uniquenesses) const {
  const Eigen::ArrayXd values = whitenedPairs(uniquenesses).values.array().max(1);
  return uniquenesses.array().log().sum() + uniquenesses.cwiseInverse().sum() +
         (values.log() - values + 1).sum();
}

double Profile::squaredResiduals(const Vector& uniquenesses) const {
  const double total = correlation().squaredNorm() - correlation().diagonal().squaredNorm() +
                       (correlation().diagonal() - uniquenesses).squaredNorm();
  return (total - reducedPairs(uniquenesses).values.cwiseMax(0).squaredNorm()) / 2;
}

Minimum Profile::descend(const Vector& start, const Stopping& stopping,
                         const OnStep& onStep) const {
  if (criterion_ == Criterion::kMinres) {
    const auto evaluate = [&](const Vector& psi) {
      return Slope{squaredResiduals(psi), excessVariance(psi)};
    };
    return minimizeInBox({evaluate, kLeastUniqueness, 1, onStep}, start, stopping);
  }
  // The coordinate is log(ψ + s), with s the unexplained variance, and 0 at the bound. In log ψ the
  // likelihood flattens out towards the bound, and the descent creeps to and from Heywood cases.
  const Eigen::ArrayXd atBound = unexplained_.array() + kLeastUniqueness;
  const auto uniquenessesAt = [&](const Vector& point) -> Vector {
    return kLeastUniqueness + atBound * point.array().expm1();
  };
  const auto evaluate = [&](const Vector& point) {
    const Vector psi = uniquenessesAt(point);
    return Slope{deviance(psi),
                 excessVariance(psi).array() * (psi + unexplained_).array() / psi.array().square()};
  };
  BoxProblem problem{evaluate, 0};
  if (onStep) {
    problem.onStep = [&](const Vector& point, double value, double fraction) {
      onStep(uniquenessesAt(point), value, fraction);
    };
  }
  Minimum minimum =
      minimizeInBox(problem, ((start + unexplained_).array() / atBound).log(), stopping);
  minimum.point = uniquenessesAt(minimum.point);
  return minimum;
}

}  // namespace lf

#include "factors/chance_eigenvalues.h"

#include "factors/profile.h"
#include "linalg/products.h"
#include "linalg/tridiagonal.h"
#include "stats/moments.h"

namespace lf {
namespace {

/// Σ z zᵀ over `dof` standard normal vectors, without drawing them (Bartlett's decomposition).
Matrix drawWishart(Index side, double dof, Random& random) {
  Matrix root = Matrix::Zero(side, side);
  for (Index i = 0; i < side && static_cast<double>(i) < dof; ++i) {
    root(i, i) = std::sqrt(random.chiSquare(dof - static_cast<double>(i)));
    for (Index j = i + 1; j < side; ++j) root(i, j) = random.normal();
  }
  Matrix scatter = Matrix::Zero(side, side);
  addGram<double>(scatter, root);
  mirrorLower(scatter);
  return scatter;
}

/// It has the eigenvalues of such a sum: B Bᵀ, for a bidiagonal B of chi variables (Silverstein
/// 1985).
Tridiagonal drawTridiagonalWishart(Index side, double dof, Random& random) {
  Tridiagonal matrix{Vector::Zero(side), Vector(side - 1)};
  for (Index i = 0; i < side; ++i) {
    const double own = random.chiSquare(dof - static_cast<double>(i));
    matrix.diagonal[i] += own;
    if (i + 1 == side) break;
    matrix.diagonal[i + 1] = random.chiSquare(static_cast<double>(side - 1 - i));
    matrix.beside[i] = std::sqrt(own * matrix.diagonal[i + 1]);
  }
  return matrix;
}

}  // namespace

Vector reducedEigenvalues(Matrix correlation) {
  const Profile profile(correlation, 1, Criterion::kMinres);
  const Vector uniquenesses = profile.descend(profile.usualStart(), {100, 1e-4}).point;
  correlation.diagonal() = profile.modelAt(uniquenesses).commonVariance();
  return symmetricEigenvalues(correlation);
}

// Standardizing the columns narrows a covariance's spectrum a little. The draw is narrowed to match
// the expected Σ λ², which for correlations is d + d (d − 1) / dof.
Vector drawChanceEigenvalues(Index d, double dof, Random& random) {
  const auto columns = static_cast<double>(d);
  const auto side = static_cast<Index>(std::min(columns, std::ceil(dof)));
  if (side == 1) return Vector::Constant(1, columns);
  Vector values = eigenvaluesOf(drawTridiagonalWishart(side, std::max(columns, dof), random));
  values *= columns / values.sum();
  const double mean = columns / static_cast<double>(side);
  const double wanted = 1 + (columns - 1) / dof - mean;
  const double drawn = columns * (columns + dof + 1) / (columns * dof + 2) - mean;
  return mean + std::sqrt(wanted / drawn) * (values.array() - mean);
}

Spectra drawChanceSpectra(Index d, double dof, Random& random) {
  constexpr Index kMostExactColumns = 100;
  if (d <= kMostExactColumns) {
    const Moments noise{dof + 1, Vector::Zero(d), drawWishart(d, dof, random)};
    const Matrix correlation = noise.correlation();
    return {symmetricEigenvalues(correlation), reducedEigenvalues(correlation)};
  }
  Vector plain = Vector::Zero(d);
  const Vector nonzero = drawChanceEigenvalues(d, dof, random);
  plain.head(nonzero.size()) = nonzero;
  // The communalities are λ′ u², for the leading eigenpair (λ′, u) of the reduced matrix. To first
  // order they add λ′ / d to each eigenvalue, and λ′ Σ u⁴ = 3 λ′ / d to the first.
  const double first = (plain[0] - 1) / (1 - 3 / static_cast<double>(d));
  Vector reduced = plain.array() - 1 + first / static_cast<double>(d);
  reduced[0] = first;
  return {plain, reduced};
}

}  // namespace lf

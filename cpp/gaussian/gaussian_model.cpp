#include "gaussian/gaussian_model.h"

#include "linalg/decompositions.h"
#include "linalg/products.h"
#include "runtime/error.h"
#include "runtime/finite.h"
#include "runtime/parallel.h"

namespace lf {

Matrix factorRoot(const GaussianModel& model) {
  auto root = choleskyFactor(model.factorCorrelation);
  if (!root || (model.factorCorrelation.diagonal().array() - 1).abs().maxCoeff() > 1e-6) {
    refuse("option", "factorCorrelation must be positive definite, with ones on its diagonal.");
  }
  return std::move(*root);
}

Matrix GaussianModel::covariance() const {
  requireDecomposable(features(), "covariance()");
  Matrix result = noise.asDiagonal();
  addGram<double>(result, product<double>(loadings, factorRoot(*this)).transpose());
  mirrorLower(result);
  requireNoOverflow(allFinite<double>(result));
  return result;
}

Vector GaussianModel::commonVariance() const {
  return product<double>(loadings, factorRoot(*this)).rowwise().squaredNorm();
}

GaussianModel GaussianModel::inUnits(const Vector& scale, const Vector& origin) const {
  return {origin + mean.cwiseProduct(scale), scale.asDiagonal() * loadings,
          noise.cwiseProduct(scale.cwiseAbs2()), factorCorrelation};
}

GaussianModel GaussianModel::onPrincipalAxes() const {
  const Matrix whitened = loadings.transpose() * noise.cwiseSqrt().cwiseInverse().asDiagonal();
  const Matrix turn = symmetricEigen(rowProducts<double>(whitened, whitened)).vectors;
  return uncorrelated(mean, rowProducts<double>(loadings, turn), noise);
}

Matrix GaussianModel::sample(Index count, Seed seed) const {
  const Matrix decode = product<double>(loadings, factorRoot(*this)).transpose();
  const Vector spreads = noise.cwiseSqrt();
  Random random(seed);
  Matrix x(count, features());
  for (const Range range : Blocks::ofRows(count, features())) {
    auto block = x.middleRows(range.first, range.count);
    // One draw per row, so that a longer sample begins with the shorter one.
    const Matrix draws = random.normals(block.rows(), components() + features());
    block = draws.rightCols(features()) * spreads.asDiagonal();
    addProduct<double>(block, draws.leftCols(components()), decode);
    block.rowwise() += mean.transpose();
  }
  requireNoOverflow(allFinite<double>(x));
  return x;
}

}  // namespace lf

#include "pca/pca_model.h"

#include "linalg/centring.h"
#include "linalg/products.h"
#include "runtime/error.h"
#include "runtime/finite.h"

namespace lf {
namespace {

/// What each score is multiplied by, to be the weight of its column of the loadings.
double spreadOf(const PcaCoder& pca, Index component) {
  return pca.whiten && !pca.scoreWeights ? std::sqrt(pca.explainedVariance[component]) : 1;
}

}  // namespace

void Pca::completeGivenParameters() {
  if (whiten && explainedVariance.minCoeff() == 0) {
    refuse("option", "With whiten, every explainedVariance must be above 0.");
  }
  if (explainedVarianceRatio.size() == 0) {
    explainedVarianceRatio = explainedVariance / std::max(explainedVariance.sum(), 1e-300);
  }
  const Matrix axes = loadings.transpose();
  const Index k = axes.rows();
  const double error =
      (rowProducts<double>(axes, axes) - Matrix::Identity(k, k)).cwiseAbs().maxCoeff();
  if (error <= 0.02) return;
  refuse("option", "The columns of PCA's loadings must be orthonormal, and WᵀW is ", error,
         " off the identity. For other loadings, use ICA.fromParameters.");
}

AffineMap PcaCoder::encoder() const {
  AffineMap map{mean, scoreWeights.value_or(loadings), Vector::Zero(loadings.cols())};
  Vector factors = map.after;
  for (Index c = 0; c < factors.size(); ++c) factors[c] = 1 / spreadOf(*this, c);
  for (Index j = 0; j < mean.size(); ++j) {
    const double factor = 1 / scale[j];
    for (Index c = 0; c < factors.size(); ++c) map.matrix(j, c) *= factor * factors[c];
  }
  return map;
}

AffineMap PcaCoder::decoder() const {
  AffineMap map = AffineMap::decoder(loadings, mean);
  for (Index c = 0; c < loadings.cols(); ++c) {
    const double spread = spreadOf(*this, c);
    for (Index j = 0; j < mean.size(); ++j) map.matrix(c, j) *= scale[j] * spread;
  }
  return map;
}

Matrix PcaCoder::scoresOf(const SparseData& x) const {
  return x.standardized(mean, Vector::Ones(x.cols())).scores(encoder().matrix.transpose());
}

double PcaCoder::squaredError(const Matrix& x) const {
  const Centring<double> centring(mean, Vector::Ones(mean.size()));
  const Matrix encode = encoder().matrix;
  const Matrix decode = -decoder().matrix;
  const auto addBlock = [&](double& sum, Range range) {
    Matrix residual = centring.of<double>(x.middleRows(range.first, range.count));
    addProduct<double>(residual, product<double>(residual, encode), decode);
    sum += simd::dot(residual.data(), residual.data(), residual.size());
  };
  const double total = sumOverBlocks(Blocks::ofRows(x.rows(), x.cols()), 0.0, 1, addBlock);
  requireFiniteResult<double>(std::isfinite(total), x);
  return total;
}

// With the decoder D, ‖z − h D‖² = ‖z‖² + h · (h D Dᵀ − 2 z Dᵀ).
double PcaCoder::squaredError(const SparseData& x) const {
  const SparseData z = x.standardized(mean, Vector::Ones(x.cols()));
  const Matrix decode = decoder().matrix;
  const Matrix h = scoresOf(x);
  Matrix terms = z.scores(decode);
  terms /= -0.5;
  addProduct<double>(terms, rowProducts<double>(decode, decode), h);
  const double total = z.squaredLengths().sum() + simd::dot(h.data(), terms.data(), h.size());
  requireNoOverflow(std::isfinite(total));
  return std::max(total, 0.0);
}

}  // namespace lf

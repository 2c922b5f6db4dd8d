#include "factors/completion.h"

#include "linalg/lanczos.h"
#include "linalg/lbfgs.h"
#include "linalg/products.h"

namespace lf {

Completion::Completion(Matrix correlation, const PairCounts& pairs)
    : correlation_(std::move(correlation)),
      precisions_(pairs.precisions()),
      loadings_(correlation_.rows(), 0) {}

Matrix Completion::residuals(const Matrix& loadings) const {
  if (loadings.cols() == 0) return correlation_;
  return correlation_ - rowProducts<double>(loadings, loadings);
}

Matrix Completion::withResidualsTimes(const Matrix& weights) const {
  Matrix result = correlation_.array() - (1 - weights.array()) * residuals(loadings_).array();
  result.diagonal().setOnes();
  return result.cwiseMax(-1).cwiseMin(1);
}

void Completion::addFactor() {
  constexpr double kRidge = 1e-3;
  const Index d = loadings_.rows();
  const Index k = factors() + 1;
  // Rows are scaled by the root of their total precision, so that all converge alike.
  const Vector totals = precisions_.rowwise().sum().array() + kRidge;
  const Vector steps = totals.array().rsqrt();
  const auto loadingsAt = [&](const Vector& point) -> Matrix {
    return steps.asDiagonal() * Eigen::Map<const Matrix>(point.data(), d, k);
  };
  // The slight ridge settles loadings that nothing determines.
  const auto evaluate = [&](const Vector& point) -> Slope {
    const Matrix loadings = loadingsAt(point);
    const Matrix errors = residuals(loadings);
    const Matrix weighted = precisions_.cwiseProduct(errors);
    const Matrix gradient = kRidge * loadings - product<double>(weighted, loadings);
    return {weighted.cwiseProduct(errors).sum() / 4 + kRidge * loadings.squaredNorm() / 2,
            Matrix(steps.asDiagonal() * gradient).reshaped<Eigen::RowMajor>()};
  };
  const Eigenpairs next = leadingEigen<double>(precisions_.cwiseProduct(residuals(loadings_)), 1);
  Matrix start(d, k);
  start.leftCols(k - 1) = loadings_;
  start.rightCols(1) = std::sqrt(std::max(next.values[0], 0.0)) * next.vectors.transpose();
  start = steps.cwiseInverse().asDiagonal() * start;
  loadings_ =
      loadingsAt(minimizeInBox({evaluate}, start.reshaped<Eigen::RowMajor>(), {500, 1e-6}).point);
}

}  // namespace lf

#include "stats/nearest_correlation.h"

#include "linalg/decompositions.h"
#include "linalg/products.h"

namespace lf {
namespace {

constexpr double kLeastEigenvalue = 1e-4;

/// Sampling error seldom needs a correlation to move by more, and a mistyped one mostly does.
constexpr double kLargestChange = 0.15;

/// What must be added to raise each eigenvalue to the least allowed.
Matrix lift(const Matrix& symmetric) {
  const Eigenpairs pairs = symmetricEigen(symmetric);
  const Vector lacking = (kLeastEigenvalue - pairs.values.array()).max(0);
  const Index count = (lacking.array() > 0).count();
  Matrix result = Matrix::Zero(symmetric.rows(), symmetric.cols());
  if (count == 0) return result;
  addGram<double>(result,
                  lacking.tail(count).cwiseSqrt().asDiagonal() * pairs.vectors.bottomRows(count));
  mirrorLower(result);
  return result;
}

// In the Frobenius norm (Higham 2002). The answer is R + diag(y) with its eigenvalues raised, for
// the y that leaves ones on the diagonal.
Matrix nearestCorrelation(Matrix shifted) {
  const Index mostRounds = shifted.rows() <= 200 ? 100 : 10;
  Matrix valid;
  for (Index round = 0; round < mostRounds; ++round) {
    valid = shifted + lift(shifted);
    const Vector excess = valid.diagonal().array() - 1;
    if (excess.lpNorm<Eigen::Infinity>() < 1e-7) break;
    shifted.diagonal() -= excess;
  }
  const Vector factors = valid.diagonal().array().rsqrt();
  return factors.asDiagonal() * valid * factors.asDiagonal();
}

}  // namespace

std::optional<Warning> smoothCovariance(Moments& moments) {
  Matrix given = moments.correlation();
  given.diagonal().setOnes();
  const Index d = given.rows();
  if (choleskyFactor(given + 1e-6 * Matrix::Identity(d, d))) return std::nullopt;

  Index row = 0;
  Index col = 0;
  const auto entry = [&] {
    return text(nameColumns({std::min(row, col), std::max(row, col)}), ", which is ",
                given(row, col));
  };
  if (!(given.cwiseAbs().maxCoeff(&row, &col) <= 1 + 1e-6)) {
    refuse("rank", "The matrix is not a covariance: no correlation can be that of ", entry(),
           ". Look for a mistyped entry.");
  }
  const std::string fault =
      text("as correlations it has the eigenvalue ", symmetricEigenvalues(given).minCoeff(),
           ", and none may be negative");
  const Matrix nearest = nearestCorrelation(given);
  const double change = (nearest - given).cwiseAbs().maxCoeff(&row, &col);
  if (change > kLargestChange) {
    refuse("rank", "The matrix is not a covariance: ", fault,
           ". Look for a mistyped entry, such as the correlation of ", entry(), ".");
  }
  const Vector spreads = moments.covariance.diagonal().cwiseSqrt();
  moments.covariance = spreads.asDiagonal() * nearest * spreads.asDiagonal();
  moments.isSmoothed = true;
  return Warning{"smoothed",
                 text("The matrix was smoothed to the nearest valid one: ", fault,
                      ". The largest change is to the correlation of ", entry(), " and became ",
                      nearest(row, col), ". Tests of fit do not hold for a smoothed matrix.")};
}

}  // namespace lf

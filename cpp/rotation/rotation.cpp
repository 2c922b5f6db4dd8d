#include "rotation/rotation.h"

#include "linalg/conventions.h"
#include "linalg/decompositions.h"
#include "linalg/lbfgs.h"
#include "linalg/products.h"
#include "rotation/orthomax.h"
#include "runtime/finite.h"

namespace lf {
namespace {

// Regresses the varimax loadings on their own signed fourth powers (Hendrickson and White 1964).
Turn promax(const Matrix& loadings, Turn varimax) {
  const Matrix simple = product<double>(loadings, varimax.matrix) / loadings.norm();
  const auto regression = leftInverse(simple);
  if (!regression) return varimax;
  const Matrix fit = product<double>(*regression, simple.array() * simple.array().abs().cube());
  const Vector lengths = invert(fit).matrix.rowwise().norm();
  return {product<double>(varimax.matrix, fit * lengths.asDiagonal()), varimax.converged};
}

/// A measure of complexity, with its derivative by each loading.
struct Complexity {
  double value;
  Matrix gradient;
};

// Direct oblimin with γ = 0: ¼ Σᵢ Σ_{j≠m} lᵢⱼ² lᵢₘ².
Complexity quartimin(const Matrix& pattern) {
  const Matrix squares = pattern.cwiseAbs2();
  const Matrix others = (-squares).colwise() + Vector(squares.rowwise().sum());
  return {squares.cwiseProduct(others).sum() / 4, pattern.cwiseProduct(others)};
}

// Σᵢ (Πⱼ (lᵢⱼ² + δ))^(1/k), with Browne's δ = 0.01.
Complexity geomin(const Matrix& pattern) {
  const Matrix squares = pattern.array().square() + 0.01;
  const Vector means = squares.array().log().rowwise().mean().exp();
  const double slope = 2 / static_cast<double>(pattern.cols());
  return {means.sum(), (slope * means).asDiagonal() * pattern.cwiseQuotient(squares)};
}

// The factors are the rows of X scaled to unit length, T, and the pattern is A T⁻¹. The gradient by
// T is −Lᵀ (∂Q/∂L) T⁻ᵀ (Jennrich 2002), less its part along each row.
Turn oblique(const Matrix& loadings, Complexity (*complexity)(const Matrix&), Seed seed,
             const Matrix* given) {
  const Index k = loadings.cols();
  const auto asMatrix = [&](const Vector& point) {
    return Eigen::Map<const Matrix>(point.data(), k, k);
  };
  const auto evaluate = [&](const Vector& point) -> Slope {
    const Vector lengths = asMatrix(point).rowwise().norm();
    const Matrix t = asMatrix(point).rowwise().normalized();
    const Matrix inverse = invert(t).matrix;
    const Matrix pattern = product<double>(loadings, inverse);
    const Complexity q = complexity(pattern);
    Matrix gradient =
        -rowProducts<double>(product<double>(pattern.transpose(), q.gradient), inverse);
    gradient -= Vector(gradient.cwiseProduct(t).rowwise().sum()).asDiagonal() * t;
    gradient = lengths.cwiseInverse().asDiagonal() * gradient;
    return {q.value, gradient.reshaped<Eigen::RowMajor>()};
  };
  const auto descendFrom = [&](const Matrix& start) {
    return minimizeInBox({evaluate}, start.reshaped<Eigen::RowMajor>(), {3000, 1e-7});
  };

  // Both criteria have local minima, geomin many.
  const Index randomStarts = std::clamp<Index>(200'000 / (loadings.size() + k * k), 4, 30);
  Minimum best = descendFrom(given ? invert(*given).matrix
                                   : Matrix(orthomax(loadings, 1, seed).matrix.transpose()));
  Random random(seed);
  for (Index start = 0; start <= randomStarts && !given; ++start) {
    Minimum other =
        descendFrom(start == 0 ? Matrix::Identity(k, k) : randomOrthonormalRows(k, k, random));
    if (other.value < best.value * (1 - 1e-9)) best = std::move(other);
  }
  return {invert(asMatrix(best.point).rowwise().normalized()).matrix,
          isConverged(best.termination)};
}

Turn findTurn(const Matrix& loadings, const RotationOptions& options, const Matrix* start) {
  const Rotation rotation = options.rotation;
  const Vector lengths = loadings.rowwise().stableNorm();
  Matrix scaled = loadings;
  if (options.normalize.value_or(rotation == Rotation::kVarimax || rotation == Rotation::kPromax)) {
    scaled = (lengths.array() > 0).select(lengths.cwiseInverse(), 0).asDiagonal() * loadings;
  } else if (rotation != Rotation::kGeomin) {
    scaled /= lengths.maxCoeff();
  }
  const auto orthogonal = [&](double gamma) {
    return start ? orthomaxFrom(*start, scaled, gamma) : orthomax(scaled, gamma, options.seed);
  };
  switch (rotation) {
    case Rotation::kQuartimax:
      return orthogonal(0);
    case Rotation::kPromax:
      return promax(loadings / lengths.maxCoeff(), orthogonal(1));
    case Rotation::kOblimin:
      return oblique(scaled, quartimin, options.seed, start);
    case Rotation::kGeomin:
      return oblique(scaled, geomin, options.seed, start);
    default:
      return orthogonal(1);
  }
}

}  // namespace

Vector Rotated::explainedVariance() const {
  return product<double>(loadings, factorCorrelation).cwiseProduct(loadings).colwise().sum();
}

Rotated rotate(const Matrix& loadings, const RotationOptions& options, const Matrix* start) {
  using Eigen::placeholders::all;
  const Index k = loadings.cols();
  Rotated result{loadings, Matrix::Identity(k, k), Matrix::Identity(k, k)};
  // A factor that loads on nothing takes no part.
  Indices used;
  const Vector lengths = loadings.colwise().stableNorm();
  for (Index j = 0; j < k; ++j) {
    if (lengths[j] > 1e-7 * lengths.maxCoeff()) used.push_back(j);
  }
  if (options.rotation != Rotation::kNone && used.size() > 1) {
    const Turn turn =
        findTurn(loadings(all, used), options, std::ssize(used) == k ? start : nullptr);
    result.matrix(used, used) = turn.matrix;
    if (!turn.converged) result.report.warn("not-converged", "The rotation had not converged.");
    result.loadings = product<double>(loadings, result.matrix);
    if (options.rotation != Rotation::kVarimax && options.rotation != Rotation::kQuartimax) {
      const Matrix factors = invert(result.matrix).matrix;
      result.factorCorrelation = rowProducts<double>(factors, factors);
      result.factorCorrelation.diagonal().setOnes();
    }
  }
  const Vector explained = result.explainedVariance();
  requireNoOverflow(explained.allFinite());
  const Arrangement arrangement = Arrangement::of(result.loadings, explained);
  return {arrangement.columns(result.loadings), arrangement.columns(result.matrix),
          arrangement.rows(arrangement.columns(result.factorCorrelation)), result.report};
}

}  // namespace lf

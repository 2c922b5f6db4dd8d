#include "rotation/rotation.h"

#include "linalg/conventions.h"
#include "linalg/decompositions.h"
#include "linalg/lbfgs.h"
#include "linalg/products.h"
#include "rotation/orthomax.h"
#include "runtime/finite.h"

namespace lf {
namespace {

/// No square overflows or underflows on the way.
Vector rowLengths(const Matrix& matrix) {
  Vector lengths(matrix.rows());
  for (Index i = 0; i < matrix.rows(); ++i) {
    double largest = std::numeric_limits<double>::min();
    double squares = 0;
    for (Index j = 0; j < matrix.cols(); ++j) largest = std::max(largest, std::abs(matrix(i, j)));
    for (Index j = 0; j < matrix.cols(); ++j) squares += square(matrix(i, j) / largest);
    lengths[i] = largest * std::sqrt(squares);
  }
  return lengths;
}

/// Each row over its divisor, if that is not 0.
Matrix dividedRows(Matrix matrix, const Vector& divisors) {
  for (Index i = 0; i < matrix.rows(); ++i) {
    if (divisors[i] != 0) matrix.row(i) /= divisors[i];
  }
  return matrix;
}

// Regresses the varimax loadings on their own signed fourth powers (Hendrickson and White 1964).
Turn promax(const Matrix& loadings, Turn varimax) {
  Matrix simple = product<double>(loadings, varimax.matrix);
  const auto regression = leftInverse(simple);
  if (!regression) return varimax;
  for (Index i = 0; i < simple.size(); ++i) simple(i) *= square(simple(i)) * std::abs(simple(i));
  const Matrix factors =
      invert(product<double>(varimax.matrix, product<double>(*regression, simple))).matrix;
  return {invert(dividedRows(factors, rowLengths(factors))).matrix, varimax.converged};
}

/// A measure of complexity, with its derivative by each loading.
struct Complexity {
  double value;
  Matrix gradient;
};

// Direct oblimin with γ = 0: ¼ Σᵢ Σ_{j≠m} lᵢⱼ² lᵢₘ².
Complexity quartimin(const Matrix& pattern) {
  Complexity q{0, pattern};
  for (Index i = 0; i < pattern.rows(); ++i) {
    double squares = 0;
    for (const double loading : pattern.row(i)) squares += square(loading);
    for (double& loading : q.gradient.row(i)) {
      const double others = squares - square(loading);
      q.value += square(loading) * others / 4;
      loading *= others;
    }
  }
  return q;
}

// Σᵢ (Πⱼ (lᵢⱼ² + δ))^(1/k), with Browne's δ = 0.01.
Complexity geomin(const Matrix& pattern) {
  constexpr double kDelta = 0.01;
  const auto k = static_cast<double>(pattern.cols());
  Complexity q{0, pattern};
  for (Index i = 0; i < pattern.rows(); ++i) {
    double logs = 0;
    double factors = 1;  // Those whose logarithm is not yet taken.
    for (const double loading : pattern.row(i)) {
      factors *= square(loading) + kDelta;
      if (factors < 1e-20 || factors > 1e20) logs += std::log(std::exchange(factors, 1));
    }
    const double mean = std::exp((logs + std::log(factors)) / k);
    q.value += mean;
    for (double& loading : q.gradient.row(i)) loading *= 2 / k * mean / (square(loading) + kDelta);
  }
  return q;
}

// The factors are the rows of X scaled to unit length, T, and the pattern is A T⁻¹. The gradient by
// T is −Lᵀ (∂Q/∂L) T⁻ᵀ (Jennrich 2002), less its part along each row.
Turn oblique(const Matrix& loadings, Complexity (*complexity)(const Matrix&), Seed seed,
             const Matrix* given) {
  const Index k = loadings.cols();
  const auto asMatrix = [&](const Vector& point) {
    Matrix x(k, k);
    std::copy_n(point.data(), k * k, x.data());
    return x;
  };
  const auto asPoint = [&](const Matrix& x) {
    Vector point(k * k);
    std::copy_n(x.data(), k * k, point.data());
    return point;
  };
  const auto evaluate = [&](const Vector& point) -> Slope {
    const Matrix x = asMatrix(point);
    const Vector lengths = rowLengths(x);
    const Matrix t = dividedRows(x, lengths);
    const Matrix inverse = invert(t).matrix;
    const Matrix pattern = product<double>(loadings, inverse);
    const Complexity q = complexity(pattern);
    Matrix gradient =
        rowProducts<double>(product<double>(Matrix(pattern.transpose()), q.gradient), inverse);
    for (Index i = 0; i < k; ++i) {
      double along = 0;
      for (Index j = 0; j < k; ++j) along += gradient(i, j) * t(i, j);
      for (Index j = 0; j < k; ++j)
        gradient(i, j) = (along * t(i, j) - gradient(i, j)) / lengths[i];
    }
    return {q.value, asPoint(gradient)};
  };
  const auto descendFrom = [&](const Matrix& start) {
    return minimizeInBox({evaluate}, asPoint(start), {3000, 1e-7});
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
  const Matrix x = asMatrix(best.point);
  return {invert(dividedRows(x, rowLengths(x))).matrix, isConverged(best.termination)};
}

Turn findTurn(const Matrix& loadings, const RotationOptions& options, const Matrix* start) {
  const Rotation rotation = options.rotation;
  const Vector lengths = rowLengths(loadings);
  Matrix unit = loadings;
  unit /= lengths.maxCoeff();
  const bool normalizes =
      options.normalize.value_or(rotation == Rotation::kVarimax || rotation == Rotation::kPromax);
  const Matrix scaled = normalizes                      ? dividedRows(loadings, lengths)
                        : rotation == Rotation::kGeomin ? loadings
                                                        : unit;
  const auto orthogonal = [&](double gamma) {
    return start ? orthomaxFrom(*start, scaled, gamma) : orthomax(scaled, gamma, options.seed);
  };
  switch (rotation) {
    case Rotation::kQuartimax:
      return orthogonal(0);
    case Rotation::kPromax:
      return promax(unit, orthogonal(1));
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
  const Matrix structure = product<double>(loadings, factorCorrelation);
  Vector sums = Vector::Zero(loadings.cols());
  for (Index i = 0; i < loadings.size(); ++i) sums[i % sums.size()] += structure(i) * loadings(i);
  return sums;
}

Rotated rotate(const Matrix& loadings, const RotationOptions& options, const Matrix* start) {
  const Index k = loadings.cols();
  Rotated result{loadings, Matrix::Identity(k, k), Matrix::Identity(k, k)};
  // A factor that loads on nothing takes no part.
  Indices used;
  const Vector lengths = rowLengths(loadings.transpose());
  for (Index j = 0; j < k; ++j) {
    if (lengths[j] > 1e-7 * lengths.maxCoeff()) used.push_back(j);
  }
  if (options.rotation != Rotation::kNone && used.size() > 1) {
    const Index count = std::ssize(used);
    const Matrix taking = Arrangement{used, Vector::Ones(count)}.columns(loadings);
    const Turn turn = findTurn(taking, options, count == k ? start : nullptr);
    for (Index i = 0; i < square(count); ++i)
      result.matrix(used[i / count], used[i % count]) = turn.matrix(i);
    if (!turn.converged) result.report.warn("not-converged", "The rotation had not converged.");
    result.loadings = product<double>(loadings, result.matrix);
    if (options.rotation != Rotation::kVarimax && options.rotation != Rotation::kQuartimax) {
      const Matrix factors = invert(result.matrix).matrix;
      result.factorCorrelation = rowProducts<double>(factors, factors);
      for (Index j = 0; j < k; ++j) result.factorCorrelation(j, j) = 1;
    }
  }
  const Vector explained = result.explainedVariance();
  requireNoOverflow(std::isfinite(explained.sum()));
  const Arrangement arrangement = Arrangement::of(result.loadings, explained);
  return {arrangement.columns(result.loadings), arrangement.columns(result.matrix),
          arrangement.rows(arrangement.columns(result.factorCorrelation)), result.report};
}

}  // namespace lf

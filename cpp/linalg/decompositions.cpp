// Eigen's Cholesky and LU are no quicker at our sizes, and its general product, which they and its
// reflections need, is a tenth of a download.
#include "linalg/decompositions.h"

#include <Eigen/Eigenvalues>

#include "linalg/conventions.h"
#include "linalg/divide_and_conquer.h"
#include "linalg/householder.h"
#include "linalg/products.h"
#include "linalg/simd.h"

namespace lf {
namespace {

using Solver = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>;

// Eigen drops an off-diagonal entry once it is below ε √|diagonal|. Above 1 that is finer than the
// diagonal's rounding, so repeated eigenvalues stall it, and it returns them unsorted. Each
// shrinking of T loosens the test.
/// Gives the number that `matrix` was divided by.
double shrinkAndSolve(Solver& solver, Tridiagonal& matrix, Eigen::DecompositionOptions wanted) {
  double scale = 1;
  double divisor = std::max(4 * matrix.normBound(), 1.0);
  for (bool done = false; !done; divisor = 16) {
    matrix = {matrix.diagonal / divisor, matrix.beside / divisor};
    scale *= divisor;
    solver.computeFromTridiagonal(matrix.diagonal, matrix.beside, wanted);
    done = solver.info() == Eigen::Success || !solver.eigenvalues().allFinite();
  }
  return scale;
}

Eigenpairs eigenpairsByQr(Tridiagonal matrix) {
  Solver solver;
  const double scale = shrinkAndSolve(solver, matrix, Eigen::ComputeEigenvectors);
  return {scale * solver.eigenvalues().reverse(),
          solver.eigenvectors().rowwise().reverse().transpose()};
}

Eigenpairs leadingPairs(const Tridiagonal& matrix, Index count) {
  const Index size = matrix.diagonal.size();
  if (size >= std::max<Index>(24, 2 * count)) {
    Vector values = eigenvaluesOf(matrix).head(count);
    if (auto vectors = eigenvectorsFor(matrix, values))
      return {std::move(values), std::move(*vectors)};
  }
  Eigenpairs pairs = divideAndConquer(matrix, eigenpairsByQr);
  if (count < size) pairs = pairs.leading(count);
  return pairs;
}

/// One cyclic sweep of Jacobi rotations on B, applied to the rows of V too. Tells if any was due.
bool jacobiSweep(Matrix& b, Matrix& v) {
  bool rotated = false;
  for (Index p = 0; p < b.rows(); ++p) {
    for (Index q = p + 1; q < b.rows(); ++q) {
      const double size = std::sqrt(std::abs(b(p, p))) * std::sqrt(std::abs(b(q, q)));
      if (std::abs(b(p, q)) <= 1e-12 * size) continue;
      Eigen::JacobiRotation<double> rotation;
      rotation.makeJacobi(b(p, p), b(p, q), b(q, q));
      b.applyOnTheLeft(p, q, rotation.adjoint());
      b.applyOnTheRight(p, q, rotation);
      v.applyOnTheLeft(p, q, rotation.adjoint());
      rotated = true;
    }
  }
  return rotated;
}

void removeSpan(const Span<double>& rows, const View<double>& basis) {
  addProduct<double>(rows, -rowProducts<double>(rows, basis), basis);
}

}  // namespace

Eigenpairs symmetricEigen(const Matrix& symmetric, std::optional<Index> count) {
  const TridiagonalForm form(symmetric);
  Eigenpairs pairs = leadingPairs(form.matrix, count.value_or(symmetric.rows()));
  pairs.values *= form.scale;
  form.reflect(pairs.vectors);
  return pairs;
}

Vector symmetricEigenvalues(const Matrix& symmetric) {
  const TridiagonalForm form(symmetric);
  return form.scale * eigenvaluesOf(form.matrix);
}

Vector eigenvaluesOf(Tridiagonal matrix) {
  Solver solver;
  const double scale = shrinkAndSolve(solver, matrix, Eigen::EigenvaluesOnly);
  return scale * solver.eigenvalues().reverse();
}

// Jacobi's method keeps relative accuracy on graded matrices (Demmel and Veselić 1992), and from a
// nearly diagonal start it has little to do.
void refineEigenpairs(const Matrix& symmetric, Eigenpairs& pairs) {
  constexpr int kMostSweeps = 8;
  Matrix b = rowProducts<double>(product<double>(pairs.vectors, symmetric), pairs.vectors);
  b = (b + b.transpose()).eval() / 2;
  for (int sweep = 0; sweep < kMostSweeps && jacobiSweep(b, pairs.vectors); ++sweep) {
  }
  const Vector values = b.diagonal();
  const Indices order = descendingOrder(values);
  pairs = {values(order), pairs.vectors(order, Eigen::placeholders::all)};
}

std::optional<Matrix> choleskyFactor(const Matrix& symmetric) {
  const Index n = symmetric.rows();
  Matrix factor = Matrix::Zero(n, n);
  for (Index j = 0; j < n; ++j) {
    const double* own = &factor(j, 0);
    const double pivot = symmetric(j, j) - simd::dot(own, own, j);
    if (pivot <= 0 || !std::isfinite(pivot)) return std::nullopt;
    const double root = factor(j, j) = std::sqrt(pivot);
    for (Index i = j + 1; i < n; ++i)
      factor(i, j) = (symmetric(i, j) - simd::dot(&factor(i, 0), own, j)) / root;
  }
  return factor;
}

std::optional<Inverse> invertPositiveDefinite(const Matrix& symmetric) {
  const auto factor = choleskyFactor(symmetric);
  if (!factor) return std::nullopt;
  const Index size = symmetric.rows();
  Matrix root = Matrix::Zero(size, size);  // L⁻¹, by forward substitution.
  for (Index i = 0; i < size; ++i) {
    for (Index j = 0; j < i; ++j)
      simd::addScaled(&root(i, 0), -(*factor)(i, j), &root(j, 0), j + 1);
    root(i, i) = 1;
    root.row(i).head(i + 1) /= (*factor)(i, i);
  }
  Inverse inverse{Matrix::Zero(size, size), 2 * factor->diagonal().array().log().sum()};
  addGram<double>(inverse.matrix, root);
  mirrorLower(inverse.matrix);
  return inverse;
}

// Gauss–Jordan elimination in place, with row exchanges.
Inverse invert(const Matrix& square) {
  const Index n = square.rows();
  Inverse inverse{square, 0};
  Matrix& a = inverse.matrix;
  Indices pivots(n);
  for (Index j = 0; j < n; ++j) {
    Index& best = pivots[j] = j;
    for (Index i = j + 1; i < n; ++i) best = std::abs(a(i, j)) > std::abs(a(best, j)) ? i : best;
    std::swap_ranges(&a(j, 0), &a(j, 0) + n, &a(best, 0));
    const double pivot = std::exchange(a(j, j), 1);
    if (inverse.logDeterminant > -kInfinity) inverse.logDeterminant += std::log(std::abs(pivot));
    a.row(j) /= pivot;
    for (Index i = 0; i < n; ++i) {
      if (i != j) simd::addScaled(&a(i, 0), -std::exchange(a(i, j), 0), &a(j, 0), n);
    }
  }
  for (Index j = n - 1; j >= 0; --j) {
    for (Index i = 0; i < n; ++i) std::swap(a(i, j), a(i, pivots[j]));
  }
  return inverse;
}

// By A = Q R, since forming AᵀA would square the condition number.
std::optional<Matrix> leftInverse(const Matrix& a) {
  if (a.cols() > a.rows()) return std::nullopt;
  const Matrix columns = a.transpose();
  Matrix q = columns;
  Random random(kDefaultSeed);
  orthonormalizeRows(q, 0, random);
  const Matrix r = rowProducts<double>(q, columns);
  const Vector lengths = columns.rowwise().norm();
  if (!(r.diagonal().array().abs() > 1e-13 * lengths.array()).all()) return std::nullopt;
  return product<double>(invert(r).matrix, q);
}

Matrix nearestOrthonormal(const Matrix& a) {
  const Eigenpairs pairs = symmetricEigen(rowProducts<double>(a, a));
  const Vector scales = pairs.values.cwiseMax(1e-30 * pairs.values[0]).array().rsqrt();
  const Matrix scaled = scales.asDiagonal() * product<double>(pairs.vectors, a);
  return product<double>(pairs.vectors.transpose(), scaled);
}

void orthonormalizeRows(Span<double> rows, Index first, Random& random) {
  const Index count = rows.rows() - first;
  const Vector lengths = rows.bottomRows(count).rowwise().norm();
  // Once is enough for rows that keep most of their length. For the others twice is, unless they
  // then shrink much more against their own block.
  for (int pass = 0; pass < 2 && first > 0; ++pass) {
    removeSpan(rows.bottomRows(count), rows.topRows(first));
    if ((rows.bottomRows(count).rowwise().norm().array() > 0.9 * lengths.array()).all()) break;
  }
  for (Index i = first; i < rows.rows(); ++i) {
    auto row = rows.middleRows(i, 1);
    double before = row.norm();
    removeSpan(row, rows.middleRows(first, i - first));
    if (!(row.norm() > 1e-14 * lengths[i - first])) {
      row = random.normals(1, rows.cols());
      before = kInfinity;
    }
    while (row.norm() < 0.5 * before) {
      before = row.norm();
      removeSpan(row, rows.topRows(i));
    }
    row /= row.norm();
  }
}

Matrix randomOrthonormalRows(Index rows, Index cols, Random& random) {
  Matrix result = random.normals(rows, cols);
  orthonormalizeRows(result, 0, random);
  return result;
}

}  // namespace lf

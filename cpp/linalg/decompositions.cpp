#include "linalg/decompositions.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>

#include "linalg/conventions.h"
#include "linalg/products.h"
#include "linalg/tridiagonal.h"

namespace lf {
namespace {

using ColumnMajor = Eigen::MatrixXd;

using Solver = Eigen::SelfAdjointEigenSolver<ColumnMajor>;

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

/// A = scale · Q T Qᵀ, and the eigenproblem of the tridiagonal T.
class TridiagonalForm {
 public:
  explicit TridiagonalForm(const Matrix& symmetric)
      : scale_(std::max(symmetric.lpNorm<Eigen::Infinity>(), 1e-300)),
        reflectors_(ColumnMajor(symmetric / scale_)),
        matrix_{reflectors_.diagonal(), reflectors_.subDiagonal()} {}

  void solve(Eigen::DecompositionOptions wanted) {
    scale_ *= shrinkAndSolve(solver_, matrix_, wanted);
  }

  [[nodiscard]] Vector values() const { return scale_ * solver_.eigenvalues().reverse(); }

  // Most of the time for all the vectors goes into rotating them, which a few can do without.
  [[nodiscard]] Matrix leadingVectors(Index count) {
    std::optional<Matrix> few;
    if (reflectors_.packedMatrix().rows() >= std::max<Index>(24, 2 * count)) {
      solve(Eigen::EigenvaluesOnly);
      few = eigenvectorsFor(matrix_, solver_.eigenvalues().tail(count).reverse());
    }
    if (!few) solve(Eigen::ComputeEigenvectors);
    ColumnMajor columns =
        few ? ColumnMajor(few->transpose())
            : ColumnMajor(solver_.eigenvectors().rightCols(count).rowwise().reverse());
    columns.applyOnTheLeft(reflectors_.matrixQ());
    return columns.transpose();
  }

 private:
  double scale_;
  Eigen::Tridiagonalization<ColumnMajor> reflectors_;
  Tridiagonal matrix_;
  Solver solver_;
};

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
  TridiagonalForm form(symmetric);
  const Index wanted = count.value_or(symmetric.rows());
  Matrix vectors = form.leadingVectors(wanted);
  return {form.values().head(wanted), std::move(vectors)};
}

Vector symmetricEigenvalues(const Matrix& symmetric) {
  TridiagonalForm form(symmetric);
  form.solve(Eigen::EigenvaluesOnly);
  return form.values();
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
  const Eigen::LLT<ColumnMajor> cholesky(symmetric);
  Matrix factor = cholesky.matrixL();
  if (cholesky.info() != Eigen::Success || !factor.allFinite()) return std::nullopt;
  return factor;
}

std::optional<Inverse> invertPositiveDefinite(const Matrix& symmetric) {
  const auto factor = choleskyFactor(symmetric);
  if (!factor) return std::nullopt;
  const Index size = symmetric.rows();
  Matrix root = Matrix::Identity(size, size);
  factor->triangularView<Eigen::Lower>().solveInPlace(root);
  Inverse inverse{Matrix::Zero(size, size), 2 * factor->diagonal().array().log().sum()};
  addGram<double>(inverse.matrix, root);
  mirrorLower(inverse.matrix);
  return inverse;
}

Inverse invert(const Matrix& square) {
  const Eigen::PartialPivLU<ColumnMajor> lu(square);
  const ColumnMajor inverse = lu.inverse();
  return {inverse, lu.matrixLU().diagonal().array().abs().log().sum()};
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

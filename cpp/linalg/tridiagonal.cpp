// Inverse iteration: with λ exact to rounding, (T − λ I)⁻¹ turns almost any vector into λ's own.
#include "linalg/tridiagonal.h"

#include <array>

#include "linalg/decompositions.h"

namespace lf {
namespace {

/// T − λ I = P L U, by elimination with row exchanges.
class ShiftedFactors {
 public:
  /// No pivot is taken to be smaller than `least`.
  ShiftedFactors(const Tridiagonal& t, double shift, double least) : steps_(t.diagonal.size()) {
    const Index n = t.diagonal.size();
    const auto beside = [&](Index i) { return i + 1 < n ? t.beside[i] : 0.0; };
    std::array<double, 3> row{t.diagonal[0] - shift, beside(0), 0};
    for (Index i = 0; i < n; ++i) {
      std::array<double, 3> next{beside(i), i + 1 < n ? t.diagonal[i + 1] - shift : 0,
                                 beside(i + 1)};
      const bool exchanged = std::abs(next[0]) > std::abs(row[0]);
      if (exchanged) std::swap(row, next);
      const double reciprocal = 1 / (std::abs(row[0]) < least ? least : row[0]);
      const double multiplier = next[0] * reciprocal;
      steps_[i] = {exchanged, multiplier, reciprocal, row[1], row[2]};
      row = {next[1] - multiplier * row[1], next[2] - multiplier * row[2], 0};
    }
  }

  void solveInPlace(double* x) const {
    const Index n = std::ssize(steps_);
    for (Index i = 0; i + 1 < n; ++i) {
      if (steps_[i].exchanged) std::swap(x[i], x[i + 1]);
      x[i + 1] -= steps_[i].multiplier * x[i];
    }
    double next = 0;
    double afterNext = 0;
    for (Index i = n - 1; i >= 0; --i) {
      const EliminationStep& step = steps_[i];
      x[i] = (x[i] - step.second * afterNext - step.first * next) * step.reciprocal;
      afterNext = std::exchange(next, x[i]);
    }
  }

 private:
  struct EliminationStep {
    bool exchanged;
    double multiplier;
    double reciprocal;  // Of U's diagonal entry. The next two lie to the right of that.
    double first;
    double second;
  };

  std::vector<EliminationStep> steps_;
};

double residual(const Tridiagonal& t, double value, const double* x) {
  const Index n = t.diagonal.size();
  double sum = 0;
  for (Index i = 0; i < n; ++i) {
    const double before = i > 0 ? t.beside[i - 1] * x[i - 1] : 0;
    const double after = i + 1 < n ? t.beside[i] * x[i + 1] : 0;
    sum += square(before + (t.diagonal[i] - value) * x[i] + after);
  }
  return std::sqrt(sum);
}

}  // namespace

std::optional<Matrix> eigenvectorsFor(const Tridiagonal& matrix, const Vector& values) {
  const double size = matrix.normBound();
  const double rounding = kEpsilon<double> * size;
  const double allowed = 50 * std::sqrt(matrix.diagonal.size()) * rounding;
  if (!(size > 0)) return std::nullopt;
  Random random(kDefaultSeed);
  Matrix vectors = random.normals(values.size(), matrix.diagonal.size());
  Index nearest = 0;
  for (Index i = 0; i < values.size(); ++i) {
    // Vectors of eigenvalues further apart than this come out orthogonal by themselves.
    while (values[nearest] - values[i] > 1e-2 * size) ++nearest;
    const ShiftedFactors factors(matrix, values[i], rounding);
    for (int pass = 0; pass < 2; ++pass) {
      factors.solveInPlace(vectors.row(i).data());
      orthonormalizeRows(vectors.middleRows(nearest, i + 1 - nearest), i - nearest, random);
    }
    if (!(residual(matrix, values[i], vectors.row(i).data()) < allowed)) return std::nullopt;
  }
  return vectors;
}

const char* eigenInstructionSets() { return Eigen::SimdInstructionSetsInUse(); }

}  // namespace lf

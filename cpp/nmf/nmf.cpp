#include "nmf/nmf.h"

#include "linalg/decompositions.h"
#include "linalg/products.h"
#include "linalg/transpose.h"
#include "nmf/line_solver.h"
#include "runtime/finite.h"
#include "runtime/parallel.h"
#include "sparse/sparse_model.h"

namespace lf {
namespace {

struct Tally {
  double objective = 0;
  Index inexactRows = 0;

  void operator+=(const Tally& other) {
    objective += other.objective;
    inexactRows += other.inexactRows;
  }
};

/// `code` fills in the scores of a block of rows.
NmfCodes inBlocks(Index rows, Index k, const std::function<Tally(Range, Matrix&)>& code) {
  Matrix scores = Matrix::Zero(rows, k);
  const Tally all = sumOverBlocks(Blocks{rows, 128}, Tally{}, 2,
                                  [&](Tally& sum, Range range) { sum += code(range, scores); });
  requireNoOverflow(allFinite<double>(scores));
  return {std::move(scores), all.objective, all.inexactRows};
}

/// The squared loss makes it a nonnegative lasso, which sparse coding solves exactly.
NmfCodes leastSquares(const Matrix& x, const Matrix& parts, double lambda) {
  const Coder<double> coder(parts, {.lambda = lambda, .nonnegative = true}, x.rows());
  return inBlocks(x.rows(), parts.rows(), [&](Range range, Matrix& scores) {
    const View<double> rows = x.middleRows(range.first, range.count);
    const Codes<double> codes = coder.encode(rows).codes;
    for (Index i = 0; i < range.count; ++i)
      codes.forEachInRow(i, [&](Index c, double value) { scores(range.first + i, c) = value; });
    return Tally{totalObjective(residualsOf(rows, codes, parts), codes, lambda), codes.inexactRows};
  });
}

/// From equal shares, to the row's optimum. It works on rows of sum 1, as the loss is homogeneous.
Tally solvePoisson(LineSolver& solver, Line& line, double* h, const HeldFactor& held) {
  constexpr int kMostSteps = 200;
  const Index k = held.sums.size();
  double total = 0;
  for (const double value : line.values) total += value;
  if (total == 0) return {};
  for (double& value : line.values) value /= total;
  solver.take(line);
  for (Index c = 0; c < k; ++c)
    h[c] = held.sums[c] > 0 ? 1 / (held.sums[c] * static_cast<double>(k)) : 0;
  int steps = 0;
  while (steps < kMostSteps && solver.improve(h, 200) > 1e-14) ++steps;
  Tally tally{total * solver.lossAt(h), steps / kMostSteps};
  for (Index c = 0; c < k; ++c) tally.objective += held.penalty.linear[c] * (h[c] *= total);
  return tally;
}

NmfCodes poisson(const Nmf& model, Index rows, const std::function<void(Index, Line&)>& read) {
  const Index k = model.loadings.cols();
  const HeldFactor held(model.loadings, {Vector::Constant(k, model.lambda), Vector::Zero(k)});
  return inBlocks(rows, k, [&](Range range, Matrix& scores) {
    LineSolver solver(held, NmfLoss::kPoisson);
    Line line;
    Tally tally;
    for (Index i = range.first; i < range.end(); ++i) {
      read(i, line);
      tally += solvePoisson(solver, line, scores.row(i).data(), held);
    }
    return tally;
  });
}

}  // namespace

NmfCodes Nmf::encode(const Matrix& x) const {
  requireNonnegative(x);
  if (loss == NmfLoss::kSquared) return leastSquares(x, transposed<double>(loadings), lambda);
  return poisson(*this, x.rows(),
                 [&](Index i, Line& line) { line.readDense(x.row(i).data(), 1, x.cols()); });
}

NmfCodes Nmf::encode(const SparseRows<double>& x) const {
  requireNonnegative(x);
  if (loss == NmfLoss::kPoisson)
    return poisson(*this, x.rows(), [&](Index i, Line& line) { line.readSparse(x, i); });
  // Only a row's projection on the span of the parts bears on its code.
  const Matrix parts = transposed<double>(loadings);
  const Index rank = std::min(parts.rows(), parts.cols());
  Matrix basis = Matrix::Zero(roundUp(rank, 2), parts.cols());
  std::copy_n(parts.data(), rank * parts.cols(), basis.data());
  Random random(kDefaultSeed);
  orthonormalizeRows(basis.middleRows(0, rank), 0, random);
  const Matrix projections = sparseProduct(x, transposed<double>(basis));
  NmfCodes codes = leastSquares(projections, rowProducts<double>(parts, basis), lambda);
  const double outside =
      simd::dot(x.values.data(), x.values.data(), x.nonzeros()) - projections.squaredNorm();
  codes.objective += std::max(outside, 0.0) / 2;
  return codes;
}

void Nmf::fillGaps(Matrix& x, const Matrix& scores) const {
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index j = 0; j < x.cols(); ++j) {
      if (std::isnan(x(i, j)))
        x(i, j) = simd::dot(scores.row(i).data(), loadings.row(j).data(), scores.cols());
    }
  }
}

}  // namespace lf

#include "factors/parallel_analysis.h"

#include <algorithm>

#include "factors/correlations.h"
#include "factors/extraction.h"
#include "linalg/decompositions.h"
#include "linalg/products.h"

namespace lf {
namespace {

/// Σ z zᵀ over `dof` standard normal vectors, without drawing them (Bartlett's decomposition).
Matrix drawWishart(Index side, double dof, Random& random) {
  Matrix root = Matrix::Zero(side, side);
  for (Index i = 0; i < side && static_cast<double>(i) < dof; ++i) {
    root(i, i) = std::sqrt(random.chiSquare(dof - static_cast<double>(i)));
    for (Index j = i + 1; j < side; ++j) root(i, j) = random.normal();
  }
  Matrix scatter = Matrix::Zero(side, side);
  addGram<double>(scatter, root);
  mirrorLower(scatter);
  return scatter;
}

Vector reducedEigenvalues(Matrix correlation) {
  const GaussianModel oneFactor = extractByMinres(correlation, 1, {100, 1e-4}).model;
  correlation.diagonal() = oneFactor.commonVariance();
  return symmetricEigenvalues(correlation);
}

/// `simulated` has one simulation per column.
Scree compare(Vector eigenvalues, Matrix simulated, double quantile) {
  Scree scree{std::move(eigenvalues), Vector(simulated.rows())};
  const double position = quantile * static_cast<double>(simulated.cols() - 1);
  const auto below = static_cast<Index>(position);
  const Index above = std::min(below + 1, simulated.cols() - 1);
  for (Index i = 0; i < simulated.rows(); ++i) {
    double* row = simulated.row(i).data();
    std::sort(row, row + simulated.cols());
    scree.thresholds[i] = std::lerp(row[below], row[above], position - static_cast<double>(below));
    if (scree.count == i && scree.eigenvalues[i] > scree.thresholds[i]) ++scree.count;
  }
  return scree;
}

/// A generator for each simulation, so that they can run in any order.
void simulate(const ParallelAnalysisOptions& options,
              const std::function<void(Index, Random&)>& run) {
  parallelFor(options.simulations, [&](Index i) {
    Random random(options.seed * 0x9e3779b1U + static_cast<Seed>(i));
    run(i, random);
  });
}

}  // namespace

ParallelAnalysis parallelAnalysis(const Moments& moments, const ParallelAnalysisOptions& options) {
  requireRows(moments.count, 3, "parallelAnalysis");
  requireVaryingColumns(moments.columns());
  const Index d = moments.mean.size();
  Matrix plain(d, options.simulations);
  Matrix reduced(d, options.simulations);
  simulate(options, [&](Index i, Random& random) {
    const Moments noise{moments.count, Vector::Zero(d), drawWishart(d, moments.count - 1, random)};
    const Matrix correlation = noise.correlation();
    plain.col(i) = symmetricEigenvalues(correlation);
    reduced.col(i) = reducedEigenvalues(correlation);
  });
  const Matrix correlation = moments.correlation();
  return {compare(reducedEigenvalues(correlation), reduced, options.quantile),
          compare(symmetricEigenvalues(correlation), plain, options.quantile)};
}

ParallelAnalysis parallelAnalysis(const Observations& data,
                                  const ParallelAnalysisOptions& options) {
  const Matrix z = data.filledSample(data.cols);
  const Index side = std::min(z.rows() - 1, z.cols());
  const auto length = static_cast<double>(std::max(z.rows() - 1, z.cols()));
  requireDecomposable(side, "parallelAnalysis");
  const auto summingToColumns = [&](const Matrix& gram) -> Vector {
    return symmetricEigenvalues(gram).head(side) * static_cast<double>(z.cols()) / gram.trace();
  };
  Matrix simulated(side, options.simulations);
  simulate(options, [&](Index i, Random& random) {
    simulated.col(i) = summingToColumns(drawWishart(side, length, random));
  });
  const Matrix shortSide = z.rows() <= z.cols() ? z : Matrix(z.transpose());
  const Scree scree = compare(summingToColumns(rowProducts<double>(shortSide, shortSide)),
                              simulated, options.quantile);
  return {scree, scree};
}

}  // namespace lf

#include "ica/fastica.h"

#include "linalg/decompositions.h"
#include "linalg/products.h"

namespace lf {
namespace {

/// Signed so that a row which has converged stays as it is, instead of flipping.
Matrix fixedPoint(const Matrix& w, const Sweep& sweep, const Vector& signs) {
  return signs.asDiagonal() * (sweep.slope.asDiagonal() * w - sweep.cross);
}

Termination convergeRow(const SolverRun& run, Matrix& w, Index row, Random& random) {
  const auto earlier = w.topRows(row);
  double damping = 1;
  Matrix previous = w.row(row);
  for (int iteration = 0; iteration < run.stopping.maxIterations; ++iteration) {
    const Matrix current = w.row(row);
    const Sweep sweep = run.objective.sweep(current, false);
    const Matrix relative = rowProducts<double>(sweep.cross, current);
    Matrix gradient = sweep.cross - relative(0, 0) * current;
    gradient -= product<double>(rowProducts<double>(gradient, earlier), earlier);
    const double error = gradient.norm();
    if (error <= run.stopping.tolerance) return Termination::kTolerance;
    if (std::isnan(error)) return Termination::kStalled;

    const Matrix target = fixedPoint(current, sweep, sourceSigns(sweep, relative, current));
    w.row(row) = damping * target.normalized() + (1 - damping) * current;
    orthonormalizeRows(w, row, random);
    // Coming back to where it was two steps ago means a cycle, which shorter steps break.
    const bool cycles = (w.row(row) - previous).norm() < (w.row(row) - current).norm() / 2;
    if (cycles) damping = std::max(damping / 2, 1.0 / 16);
    previous = current;
    if (!run.onStep({w, sweep, run.objective.nonGaussianity(sweep), error})) break;
  }
  return Termination::kMaxIterations;
}

}  // namespace

Solution symmetricFastIca(const SolverRun& run, Matrix w, Patience patience) {
  double lastObjective = 0;
  double lastError = kInfinity;
  for (int iteration = 0;; ++iteration) {
    Sweep sweep = run.objective.sweep(w, false);
    const Matrix relative = rowProducts<double>(sweep.cross, w);
    const Vector signs = sourceSigns(sweep, relative, w);
    const double error = rotationGradient(relative, signs).lpNorm<Eigen::Infinity>();
    const double objective = run.objective.nonGaussianity(sweep);
    const bool goesOn = iteration == 0 || run.onStep({w, sweep, objective, error});

    if (!relative.allFinite()) return {std::move(w), std::move(sweep), Termination::kStalled};
    if (error <= run.stopping.tolerance) {
      return {std::move(w), std::move(sweep), Termination::kTolerance};
    }
    const bool quick = objective > 1.01 * lastObjective || error < lastError / 5;
    if (!goesOn || iteration == run.stopping.maxIterations ||
        (patience == Patience::kWhileQuick && !quick)) {
      return {std::move(w), std::move(sweep), Termination::kMaxIterations};
    }
    lastObjective = objective;
    lastError = error;
    // The rows can be of very different lengths, and then one pass leaves some error.
    w = nearestOrthonormal(nearestOrthonormal(fixedPoint(w, sweep, signs) + 1e-6 * w));
  }
}

Solution deflationFastIca(const SolverRun& run, Matrix w) {
  Random random(kDefaultSeed);
  Termination termination = Termination::kTolerance;
  for (Index row = 0; row + 1 < w.rows(); ++row) {
    const Termination own = convergeRow(run, w, row, random);
    if (!isConverged(own)) termination = own;
  }
  return {std::move(w), {}, termination};
}

}  // namespace lf

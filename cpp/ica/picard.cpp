#include "ica/picard.h"

#include "ica/fastica.h"
#include "linalg/decompositions.h"
#include "linalg/lbfgs.h"
#include "linalg/products.h"

namespace lf {
namespace {

constexpr std::size_t kMemory = 30;
constexpr int kStepsPerCurvature = 5;
constexpr double kLeastCurvature = 0.01;

struct Point {
  Matrix w;
  Sweep sweep;
  Matrix relative;  ///< E[g(y) yᵀ]
};

/// Minimizes Σ signᵢ E[G(yᵢ)] over rotations.
struct Rotations {
  static double loss(const Point& at, const Vector& signs) { return signs.dot(at.sweep.value); }

  static double objective(const Point& at, const Vector& /*signs*/, const Objective& of) {
    return of.nonGaussianity(at.sweep);
  }

  /// Half, because each angle stands twice in the skew-symmetric E.
  static Matrix gradient(const Point& at, const Vector& signs) {
    return rotationGradient(at.relative, signs) / 2;
  }
  static constexpr double kGradientScale = 2;

  // The paper takes E[g′(yᵢ) yⱼ²] = E[g′(yᵢ)], as for independent sources. Real sources grow loud
  // and quiet together, and measuring the term saves many iterations.
  static Matrix curvature(const Point& at, const Vector& signs) {
    const Matrix own = signs.asDiagonal() * (at.sweep.curvature.colwise() - at.relative.diagonal());
    return ((own + own.transpose()) / 2).cwiseAbs().cwiseMax(kLeastCurvature);
  }

  static Matrix solve(const Matrix& curvature, const Matrix& gradient) {
    return gradient.cwiseQuotient(curvature);
  }
};

/// Minimizes −log |det W| + Σ E[yᵢ²/2 + signᵢ log cosh yᵢ].
struct Likelihood {
  static double loss(const Point& at, const Vector& signs) {
    return signs.dot(at.sweep.value) + at.w.squaredNorm() / 2 - invert(at.w).logDeterminant;
  }

  static double objective(const Point& at, const Vector& signs, const Objective& /*of*/) {
    return -loss(at, signs);
  }

  static Matrix gradient(const Point& at, const Vector& signs) {
    Matrix result = signs.asDiagonal() * at.relative + rowProducts<double>(at.w, at.w);
    result.diagonal().array() -= 1;
    return result;
  }
  static constexpr double kGradientScale = 1;

  // Entries (i, j) and (j, i) have the Hessian [[hᵢⱼ, 1], [1, hⱼᵢ]], with hᵢⱼ = E[ψ′(yᵢ) yⱼ²].
  static Matrix curvature(const Point& at, const Vector& signs) {
    Matrix h = signs.asDiagonal() * at.sweep.curvature;
    h.rowwise() += at.w.rowwise().squaredNorm().transpose();
    const Matrix gap = h - h.transpose();
    const Matrix smallest = (h + h.transpose() - (gap.array().square() + 4).sqrt().matrix()) / 2;
    return h + (kLeastCurvature - smallest.array()).max(0).matrix();
  }

  static Matrix solve(const Matrix& h, const Matrix& gradient) {
    return (h.transpose().cwiseProduct(gradient) - gradient.transpose()).array() /
           (h.cwiseProduct(h.transpose()).array() - 1);
  }
};

/// The Cayley transform, which is exp(E) to second order and keeps a rotation a rotation. With
/// plain I + E, a long turn of two near-Gaussian sources would climb out of its narrow valley.
Matrix moved(const Matrix& w, const Matrix& step) {
  const Matrix identity = Matrix::Identity(w.rows(), w.rows());
  return product<double>(2 * invert(identity - step / 2).matrix - identity, w);
}

Vector flat(const Matrix& matrix) { return Eigen::Map<const Vector>(matrix.data(), matrix.size()); }

template <class Problem>
class Descent {
 public:
  Descent(SolverRun run, Matrix w) : run_(std::move(run)), here_(evaluate(std::move(w), true)) {}

  Solution solve() {
    for (int iteration = 0;; ++iteration) {
      updateSigns();
      if (here_.sweep.curvature.size() > 0) curvature_ = Problem::curvature(here_, signs_);
      const Vector gradient = flat(Problem::gradient(here_, signs_));
      const double error = Problem::kGradientScale * gradient.lpNorm<Eigen::Infinity>();
      const double objective = Problem::objective(here_, signs_, run_.objective);
      const bool goesOn = iteration == 0 || run_.onStep({here_.w, here_.sweep, objective, error});

      if (!gradient.allFinite()) return end(Termination::kStalled);
      if (error <= run_.stopping.tolerance) return end(Termination::kTolerance);
      if (!goesOn || iteration == run_.stopping.maxIterations) {
        return end(Termination::kMaxIterations);
      }
      if (step(gradient, (iteration + 1) % kStepsPerCurvature == 0)) continue;
      // A step gains about the gradient's square, so below this rounding hides it.
      const bool small = square(error) <= run_.objective.precision;
      return end(small ? Termination::kStalledAtOptimum : Termination::kStalled);
    }
  }

 private:
  Solution end(Termination termination) {
    return {std::move(here_.w), std::move(here_.sweep), termination};
  }

  [[nodiscard]] Point evaluate(Matrix w, bool withCurvature) const {
    Sweep sweep = run_.objective.sweep(w, withCurvature);
    Matrix relative = rowProducts<double>(sweep.cross, w);
    return {std::move(w), std::move(sweep), std::move(relative)};
  }

  [[nodiscard]] Matrix asMatrix(const Vector& entries) const {
    return Eigen::Map<const Matrix>(entries.data(), here_.w.rows(), here_.w.rows());
  }

  /// A new sign is a new loss. A nearly Gaussian source can flip for ever, so it is soon held.
  void updateSigns() {
    constexpr int kMostFlips = 6;
    const Vector signs = sourceSigns(here_.sweep, here_.relative, here_.w);
    if (signs_.size() == 0) signs_ = signs;
    flips_.resize(signs.size());
    for (Index i = 0; i < signs.size(); ++i) {
      if (signs[i] == signs_[i] || ++flips_[i] > kMostFlips) continue;
      signs_[i] = signs[i];
      memory_.clear();
    }
  }

  bool step(const Vector& gradient, bool withCurvature) {
    const auto precondition = [&](const Vector& v) {
      return flat(Problem::solve(curvature_, asMatrix(v)));
    };
    if (search(memory_.direction(gradient, precondition), gradient, withCurvature)) return true;
    if (memory_.empty()) return false;
    memory_.clear();
    return search(-precondition(gradient), gradient, true);
  }

  // Near the optimum the loss changes by less than its rounding, and the slope decides instead
  // (Hager and Zhang's approximate Wolfe condition).
  bool search(Vector step, const Vector& gradient, bool withCurvature) {
    constexpr int kMostTries = 10;
    constexpr double kLongestStep = 0.6;
    const double loss = Problem::loss(here_, signs_);
    const double rounding = 4 * run_.objective.precision * here_.sweep.value.lpNorm<1>() + 1e-12;
    step /= std::max(1.0, step.lpNorm<Eigen::Infinity>() / kLongestStep);
    for (int attempt = 0; attempt < kMostTries; ++attempt, step /= 3) {
      Point there = evaluate(moved(here_.w, asMatrix(step)), withCurvature);
      const Vector next = flat(Problem::gradient(there, signs_));
      const double change = Problem::loss(there, signs_) - loss;
      const bool gains =
          change < -rounding || (change <= rounding && next.dot(step) < -0.9 * gradient.dot(step));
      if (!gains) continue;
      memory_.add(step, next - gradient);
      here_ = std::move(there);
      return true;
    }
    return false;
  }

  SolverRun run_;
  Point here_;
  Vector signs_;
  std::vector<int> flips_;
  Matrix curvature_;
  LbfgsMemory memory_{kMemory};
};

}  // namespace

Solution orthogonalPicard(const SolverRun& run, Matrix w) {
  return Descent<Rotations>(run, std::move(w)).solve();
}

Solution fastIcaThenPicard(const SolverRun& run, Matrix w) {
  SolverRun rest = run;
  bool goesOn = true;
  const auto onStride = [&](const SolverStep& step) {
    --rest.stopping.maxIterations;
    return goesOn = run.onStep(step);
  };
  Solution solution = symmetricFastIca({run.objective, run.stopping, onStride}, std::move(w),
                                       Patience::kWhileQuick);
  if (!goesOn || isConverged(solution.termination)) return solution;
  return orthogonalPicard(rest, std::move(solution.w));
}

Solution infomaxPicard(const SolverRun& run, Matrix w) {
  return Descent<Likelihood>(run, std::move(w)).solve();
}

}  // namespace lf

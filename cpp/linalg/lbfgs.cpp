#include "linalg/lbfgs.h"

#include "linalg/simd.h"

namespace lf {
namespace {

double dot(const Vector& a, const Vector& b) { return simd::dot(a.data(), b.data(), a.size()); }

void addScaled(Vector& y, double a, const Vector& x) {
  simd::addScaled(y.data(), a, x.data(), y.size());
}

}  // namespace

void LbfgsMemory::add(Vector step, Vector change) {
  const double curvature = dot(step, change);
  if (!(curvature > 1e-10 * std::sqrt(dot(step, step)) * std::sqrt(dot(change, change)))) return;
  if (pairs_.size() == capacity_) pairs_.pop_back();
  pairs_.push_front({std::move(step), std::move(change), curvature});
}

Vector LbfgsMemory::direction(const Vector& gradient, const Preconditioner& precondition) const {
  Vector q = -gradient;
  std::vector<double> weights;
  for (const Pair& pair : pairs_) {
    weights.push_back(dot(pair.step, q) / pair.curvature);
    addScaled(q, -weights.back(), pair.change);
  }
  q = precondition(q);
  if (!empty()) q *= pairs_[0].curvature / dot(pairs_[0].change, precondition(pairs_[0].change));
  for (std::size_t i = pairs_.size(); i-- > 0;) {
    addScaled(q, weights[i] - dot(pairs_[i].change, q) / pairs_[i].curvature, pairs_[i].step);
  }
  return q;
}

namespace {

Vector project(const BoxProblem& problem, const Vector& x) {
  return x.cwiseMax(problem.lower).cwiseMin(problem.upper);
}

/// Clamping the gradient, and not x less the gradient, keeps entries that x's rounding would lose.
Vector projectedGradient(const BoxProblem& problem, const Vector& x, const Slope& slope) {
  return slope.gradient.array().min(x.array() - problem.lower).max(x.array() - problem.upper);
}

bool isFinite(const Slope& slope) {
  return std::isfinite(slope.value) && slope.gradient.allFinite();
}

/// Halves the step until it gains, and gives the new point with its slope.
std::optional<std::pair<Vector, Slope>> searchLine(const BoxProblem& problem, const Vector& x,
                                                   const Slope& here, Vector step) {
  constexpr int kMostHalvings = 30;
  // Near a minimum rounding hides the gain in the value, but not the fall of the gradient.
  const double rounding = 1e-12 * std::max(1.0, std::abs(here.value));
  const double pull = projectedGradient(problem, x, here).norm();
  for (int halving = 0; halving < kMostHalvings; ++halving, step /= 2) {
    Vector next = project(problem, x + step);
    if (next == x) break;
    Slope there = problem.evaluate(next);
    if (!isFinite(there)) continue;
    if (there.value < here.value + 1e-4 * std::min(0.0, here.gradient.dot(next - x)) ||
        (there.value <= here.value + rounding &&
         projectedGradient(problem, next, there).norm() < 0.99 * pull))
      return std::pair{std::move(next), std::move(there)};
  }
  return std::nullopt;
}

}  // namespace

// Projected L-BFGS: coordinates that press on a bound are held, and the rest take the usual step.
Minimum minimizeInBox(const BoxProblem& problem, const Vector& start, const Stopping& stopping) {
  constexpr double kLongestStep = 2;
  constexpr double kSmallGradient = 1e-6;
  Vector x = project(problem, start);
  Slope here = problem.evaluate(x);
  if (!isFinite(here)) return {x, kInfinity, Termination::kStalled};
  LbfgsMemory memory(12);
  Pace pace(stopping);
  Vector wasFree;

  for (int iteration = 0;;) {
    const double error = projectedGradient(problem, x, here).lpNorm<Eigen::Infinity>();
    // A gradient can round to zero, which shows nothing finer than the rounding.
    if (error <= stopping.tolerance) {
      const bool shown = stopping.tolerance >= kEpsilon<double>;
      return {x, here.value, shown ? Termination::kTolerance : Termination::kStalledAtOptimum};
    }
    if (iteration == stopping.maxIterations) return {x, here.value, Termination::kMaxIterations};

    const auto held = (x.array() <= problem.lower && here.gradient.array() > 0) ||
                      (x.array() >= problem.upper && here.gradient.array() < 0);
    const Vector free = (!held).cast<double>();
    if (!memory.empty() && free != wasFree) memory.clear();
    wasFree = free;
    Vector direction = memory.direction(here.gradient.cwiseProduct(free), std::identity{});
    direction /= std::max(1.0, direction.lpNorm<Eigen::Infinity>() / kLongestStep);

    auto accepted = searchLine(problem, x, here, std::move(direction));
    if (!accepted && memory.empty()) {
      const bool small = error <= kSmallGradient * std::sqrt(std::max(1.0, std::abs(here.value)));
      return {x, here.value, small ? Termination::kStalledAtOptimum : Termination::kStalled};
    }
    if (!accepted) {
      memory.clear();
      continue;
    }
    auto& [next, there] = *accepted;
    memory.add(next - x, (there.gradient - here.gradient).cwiseProduct(free));
    x = std::move(next);
    here = {std::min(here.value, there.value), std::move(there.gradient)};
    ++iteration;
    if (problem.onStep) problem.onStep(x, here.value, pace.fractionAfter(error));
  }
}

}  // namespace lf

#include "linalg/lbfgs.h"

namespace lf {

void LbfgsMemory::add(Vector step, Vector change) {
  const double curvature = step.dot(change);
  if (!(curvature > 1e-10 * step.norm() * change.norm())) return;
  if (pairs_.size() == capacity_) pairs_.pop_back();
  pairs_.push_front({std::move(step), std::move(change), curvature});
}

Vector LbfgsMemory::direction(const Vector& gradient, const Preconditioner& precondition) const {
  Vector q = -gradient;
  std::vector<double> weights;
  for (const Pair& pair : pairs_) {
    weights.push_back(pair.step.dot(q) / pair.curvature);
    q -= weights.back() * pair.change;
  }
  q = precondition(q);
  if (!empty()) q *= pairs_[0].curvature / pairs_[0].change.dot(precondition(pairs_[0].change));
  for (std::size_t i = pairs_.size(); i-- > 0;) {
    q += (weights[i] - pairs_[i].change.dot(q) / pairs_[i].curvature) * pairs_[i].step;
  }
  return q;
}

// Projected L-BFGS: coordinates that press on a bound are held, and the rest take the usual step.
Minimum minimizeInBox(const BoxProblem& problem, const Vector& start, const Stopping& stopping) {
  constexpr int kMostHalvings = 30;
  constexpr double kLongestStep = 2;
  const auto project = [&](const Vector& x) -> Vector {
    return x.cwiseMax(problem.lower).cwiseMin(problem.upper);
  };
  Vector x = project(start);
  Slope here = problem.evaluate(x);
  LbfgsMemory memory(12);
  Vector wasFree;

  for (int iteration = 0;;) {
    const double error = (project(x - here.gradient) - x).lpNorm<Eigen::Infinity>();
    if (error <= stopping.tolerance) return {x, here.value, true};
    if (iteration == stopping.maxIterations) return {x, here.value, false};

    const auto held = (x.array() <= problem.lower && here.gradient.array() > 0) ||
                      (x.array() >= problem.upper && here.gradient.array() < 0);
    const Vector free = (!held).cast<double>();
    if (!memory.empty() && free != wasFree) memory.clear();
    wasFree = free;
    Vector direction = memory.direction(here.gradient.cwiseProduct(free), std::identity{});
    direction /= std::max(1.0, direction.lpNorm<Eigen::Infinity>() / kLongestStep);

    Vector next;
    Slope there;
    bool accepted = false;
    for (int halving = 0; halving < kMostHalvings && !accepted; ++halving, direction /= 2) {
      next = project(x + direction);
      there = problem.evaluate(next);
      accepted = there.value < here.value + 1e-4 * std::min(0.0, here.gradient.dot(next - x));
    }
    if (!accepted) {
      if (memory.empty()) return {x, here.value, true};
      memory.clear();
      continue;
    }
    memory.add(next - x, (there.gradient - here.gradient).cwiseProduct(free));
    x = std::move(next);
    here = std::move(there);
    ++iteration;
    if (problem.onStep) problem.onStep(x, here.value, stopping.fraction(iteration, error));
  }
}

}  // namespace lf

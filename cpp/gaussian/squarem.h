// SQUAREM (Varadhan and Roland 2008): extrapolates along two EM steps, and keeps the result only
// if the likelihood rose, so that EM stays monotone.
#pragma once

#include <functional>

#include "runtime/report.h"

namespace lf {

struct EmStep {
  double logLikelihood;  ///< At the point given; −∞ if that is no valid model.
  Vector next;
  double rounding = 1e-12;  ///< How much of the log-likelihood rounding may hide.
};

struct EmProblem {
  std::function<EmStep(const Vector&)> step;
  /// Moves an extrapolated point back within the parameters' bounds.
  std::function<void(Vector&)> project{};
  /// Hears of each accepted point, its log-likelihood, and the share of the work done.
  std::function<void(const Vector&, double, double)> onStep{};
};

struct EmResult {
  Vector point;
  double logLikelihood;
  Termination termination;
};

/// Stops when the log-likelihood has less than the tolerance left to gain.
EmResult accelerateEm(const EmProblem& problem, const Vector& start, const Stopping& stopping);

}  // namespace lf

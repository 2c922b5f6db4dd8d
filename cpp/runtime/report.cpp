#include "runtime/report.h"

#include <algorithm>
#include <cmath>

namespace lf {

void Report::finish(Termination termination, const char* solver) {
  converged = isConverged(termination);
  reason = termination == Termination::kTolerance ? "tolerance" : "stalled";
  if (termination == Termination::kMaxIterations) {
    reason = "max-iterations";
    warn("not-converged", text(solver, " had not converged after ", iterations(),
                               " iterations. Raise maxIterations or tolerance."));
  } else if (!converged) {
    warn("not-converged", text(solver, " stalled after ", iterations(),
                               " iterations: it found no step that gains, short of an optimum."
                               " Look for extreme values, or lower nComponents."));
  }
}

// The error is taken to go on falling as it did over the latter half of the iterations. The first
// few are nearly always the quickest, so a few more are expected than they would promise.
double Pace::fractionAfter(double error) {
  constexpr double kSpareIterations = 3;
  const double goal = std::log(std::max(stopping_.tolerance, kEpsilon<double>));
  const double least = leastLogErrors_.empty() ? kInfinity : leastLogErrors_.back();
  const double now = std::max(std::fmin(std::log(error), least), goal);
  leastLogErrors_.push_back(now);
  const std::size_t middle = (leastLogErrors_.size() - 1) / 2;
  const auto done = static_cast<double>(leastLogErrors_.size());
  const double rate = (leastLogErrors_[middle] - now) / (done - 1 - static_cast<double>(middle));
  const double needed = now == goal ? 0 : (now - goal) / rate;
  const double left = std::fmin(needed + kSpareIterations, stopping_.maxIterations - done);
  fraction_ = std::max(fraction_, done / (done + std::max(left, 0.0)));
  return fraction_;
}

}  // namespace lf

#include "gaussian/squarem.h"

namespace lf {
namespace {

/// At a maximum, an EM step all but stays put, and loses only what rounding does.
Termination stallAt(const Vector& point, const EmStep& step, double loss) {
  const bool atMaximum =
      std::isfinite(loss) &&
      (loss <= step.rounding || (step.next - point).lpNorm<Eigen::Infinity>() <= 1e-5);
  return atMaximum ? Termination::kStalledAtOptimum : Termination::kStalled;
}

}  // namespace

EmResult accelerateEm(const EmProblem& problem, const Vector& start, const Stopping& stopping) {
  Vector point = start;
  EmStep here = problem.step(point);
  int iteration = 0;
  double gain = 1;
  double refusedLoss = 0;
  Pace pace(stopping);
  // A gain can round to zero, which shows nothing finer than the rounding.
  const auto settled = [&]() -> EmResult {
    const bool shown = stopping.tolerance >= kEpsilon<double> * std::abs(here.logLikelihood);
    return {point, here.logLikelihood,
            shown ? Termination::kTolerance : Termination::kStalledAtOptimum};
  };
  const auto moveTo = [&](Vector candidate) {
    if (iteration == stopping.maxIterations) return false;
    EmStep there = problem.step(candidate);
    if (!std::isfinite(there.logLikelihood) || there.logLikelihood < here.logLikelihood) {
      refusedLoss = std::abs(here.logLikelihood - there.logLikelihood);
      return false;
    }
    gain = there.logLikelihood - here.logLikelihood;
    point = std::move(candidate);
    here = std::move(there);
    ++iteration;
    if (problem.onStep) problem.onStep(point, here.logLikelihood, pace.fractionAfter(gain));
    return true;
  };

  double longestStride = 4;
  int quietCycles = 0;
  while (iteration < stopping.maxIterations) {
    const Vector origin = point;
    const double before = here.logLikelihood;
    const double lastGain = gain;
    if (!moveTo(here.next)) {
      if (refusedLoss <= stopping.tolerance) return settled();
      return {point, here.logLikelihood, stallAt(point, here, refusedLoss)};
    }
    const bool settlesQuickly = gain < lastGain / 4;
    if (settlesQuickly && gain <= stopping.tolerance && iteration > 1 && longestStride == 4) {
      return settled();
    }

    const Vector first = point - origin;
    const Vector bend = here.next - point - first;
    const double stride = std::clamp(first.norm() / (bend.norm() + 1e-300), 1.0, longestStride);
    Vector leap = origin + 2 * stride * first + square(stride) * bend;
    if (problem.project) problem.project(leap);
    const bool leapt = moveTo(std::move(leap));
    if (leapt && stride == longestStride) longestStride *= 4;
    if (!leapt) longestStride = std::max(4.0, stride / 2);
    moveTo(here.next);

    quietCycles = here.logLikelihood - before <= stopping.tolerance ? quietCycles + 1 : 0;
    if (quietCycles == 2) return settled();
  }
  return {point, here.logLikelihood, Termination::kMaxIterations};
}

}  // namespace lf

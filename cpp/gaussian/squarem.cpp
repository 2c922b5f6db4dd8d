#include "gaussian/squarem.h"

namespace lf {

EmResult accelerateEm(const EmProblem& problem, const Vector& start, const Stopping& stopping) {
  Vector point = start;
  EmStep here = problem.step(point);
  int iteration = 0;
  double gain = 1;
  const auto moveTo = [&](Vector candidate) {
    if (iteration == stopping.maxIterations) return false;
    EmStep there = problem.step(candidate);
    if (!(there.logLikelihood >= here.logLikelihood)) return false;
    gain = there.logLikelihood - here.logLikelihood;
    point = std::move(candidate);
    here = std::move(there);
    ++iteration;
    if (problem.onStep) {
      problem.onStep(point, here.logLikelihood, stopping.fraction(iteration, gain));
    }
    return true;
  };

  double longestStride = 4;
  int quietCycles = 0;
  while (iteration < stopping.maxIterations) {
    const Vector origin = point;
    const double before = here.logLikelihood;
    const double lastGain = gain;
    // An EM step fails to gain only through rounding, at the maximum.
    if (!moveTo(here.next)) return {point, here.logLikelihood, std::isfinite(here.logLikelihood)};
    const bool settlesQuickly = gain < lastGain / 4;
    if (settlesQuickly && gain <= stopping.tolerance && iteration > 1 && longestStride == 4) {
      return {point, here.logLikelihood, true};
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
    if (quietCycles == 2) return {point, here.logLikelihood, true};
  }
  return {point, here.logLikelihood, false};
}

}  // namespace lf

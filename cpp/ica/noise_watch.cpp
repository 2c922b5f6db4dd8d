#include "ica/noise_watch.h"

#include "ica/picard.h"
#include "linalg/products.h"

namespace lf {

Solution NoiseWatch::solve(SolverRun run, Matrix w) {
  constexpr int kStepsPerLook = 8;
  if (!real_) {
    const int before = steps_;
    SolverRun watched = run;
    watched.onStep = [&](const SolverStep& step) {
      run.onStep(step);
      if (++steps_ % kStepsPerLook == 0) look(step);
      return !real_;
    };
    Solution solution = fastIcaThenPicard(watched, std::move(w));
    if (isConverged(solution.termination)) real_.reset();
    if (!real_) return solution;
    run.stopping.maxIterations -= steps_ - before;
    w = std::move(solution.w);
  }
  run.objective = run.objective.countingOnly(*real_);
  return orthogonalPicard(run, std::move(w));
}

void NoiseWatch::look(const SolverStep& step) {
  const Vector now = negentropiesIn(step.sweep, estimate_);
  const Vector before = std::exchange(earlier_, now);
  const Matrix w = basis_ ? product<double>(step.w, *basis_) : step.w;
  const Indices gaussian = gaussianSources(samples_, w, now, estimate_);
  suspectsNoise_ = gaussian.size() >= 2;
  if (!suspectsNoise_ || before.size() == 0) return;

  const Indices real = allBut(gaussian, now.size());
  const Vector rises = (now - before).cwiseQuotient(now.cwiseMax(now[gaussian.back()]));
  if (!real.empty() && rises(real).cwiseAbs().maxCoeff() > 0.03) return;
  // A source that is coming out from among the Gaussian ones shows as a rise in the strongest.
  if (now(gaussian).maxCoeff() > 1.15 * before(gaussian).maxCoeff()) return;
  // One that has not begun to may still show in their joint moments, and is worth a long search.
  // If it is skewed, that is left to the histograms.
  constexpr int kLongSearch = 160;
  if (steps_ < kLongSearch) {
    const HiddenShapes hidden = hiddenShapes(samples_, w(gaussian, Eigen::placeholders::all));
    suspectsNoise_ =
        estimate_ == Estimate::kLogcosh ? hidden.skewness || !hidden.kurtosis : !hidden.any();
    if (!suspectsNoise_) return;
  }
  real_ = real;
}

}  // namespace lf

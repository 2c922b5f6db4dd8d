#include "ica/unmixing.h"

#include "ica/doubtful_sources.h"
#include "ica/false_optima.h"
#include "ica/fastica.h"
#include "ica/noise_watch.h"
#include "ica/picard.h"
#include "ica/work_meter.h"
#include "linalg/conventions.h"
#include "linalg/products.h"

namespace lf {
namespace {

using Eigen::placeholders::all;

/// The least gradients that sums resolve.
constexpr double kFloatTolerance = 2e-6;
constexpr double kDoubleTolerance = 1e-13;
constexpr int kMostRestarts = 3;

/// One run of a solver.
struct Leg {
  Objective objective;
  Stopping stopping;
  double cost;       ///< Of one output in one step, with 1 for log cosh on all the samples.
  double laterWork;  ///< What is expected after it, as a multiple of its own work.
};

Solution solveAsNamed(const IcaOptions& options, const SolverRun& run, const Matrix& w) {
  if (options.deflation) return deflationFastIca(run, w);
  if (options.algorithm == IcaAlgorithm::kPicard) return orthogonalPicard(run, w);
  if (options.algorithm == IcaAlgorithm::kInfomax) return infomaxPicard(run, w);
  if (options.algorithm == IcaAlgorithm::kAuto) return fastIcaThenPicard(run, w);
  return symmetricFastIca(run, w, Patience::kToTheEnd);
}

// By chance alone, twice the gain in log-likelihood would be chi-square, with a degree of freedom
// for each angle that moves a source which has a shape.
bool gainsMoreThanChance(const Vector& before, const Vector& shapedAfter, double samples) {
  Indices strongest = descendingOrder(before);
  strongest.resize(shapedAfter.size());
  const auto shaped = static_cast<double>(shapedAfter.size());
  const double angles = shaped * (static_cast<double>(before.size()) - (shaped + 1) / 2);
  const double gain = shapedAfter.sum() - before(strongest).sum();
  return 2 * samples * gain > angles + 2 * std::sqrt(2 * angles);
}

class UnmixingSearch {
 public:
  UnmixingSearch(const WhiteSamples& samples, Matrix start, const IcaOptions& options,
                 const UnmixingObserver& observer)
      : samples_(samples),
        options_(options),
        observer_(observer),
        w_(std::move(start)),
        tolerance_(std::max(options.tolerance.value_or(defaultTolerance()),
                            inFloats() ? kFloatTolerance : kDoubleTolerance)),
        watch_(samples, Estimate::kLogcosh) {}

  Unmixing run() && {
    if (!options_.deflation) {
      approachOnFewSamples();
      approachInFloats();
    }
    convergeByContrast();
    findGaussianSources();
    if (adapts()) separateByShape();
    if (termination_ == Termination::kTolerance && options_.tolerance.value_or(1) < tolerance_) {
      termination_ = Termination::kStalledAtOptimum;
    }
    return {std::move(w_), termination_, byLogcosh_.fourth.array() - 3, std::move(negentropies_),
            std::move(gaussian_)};
  }

 private:
  /// A named algorithm or contrast is run as it was published.
  [[nodiscard]] bool adapts() const {
    return options_.algorithm == IcaAlgorithm::kAuto && !options_.contrast && !options_.deflation;
  }

  [[nodiscard]] bool inFloats() const { return samples_.precision() > kEpsilon<double>; }
  [[nodiscard]] double productsPerSweep() const {
    return static_cast<double>(samples_.count()) * static_cast<double>(w_.size());
  }
  [[nodiscard]] Objective contrastOn(const WhiteSamples& samples) const {
    return Objective::ofContrast(samples, options_.contrast.value_or(Contrast::kLogcosh));
  }

  /// Floats are chosen for speed, so a large fit of them stops well within its sampling error.
  [[nodiscard]] double defaultTolerance() const {
    if (!inFloats()) return 1e-7;
    return productsPerSweep() > 2e6 ? std::min(3e-4, 0.15 / std::sqrt(samples_.count())) : 1e-5;
  }

  void approachOnFewSamples() {
    const Index stride = strideToKeep(2000 + 500 * w_.rows(), samples_.count());
    if (stride < 5 || options_.initialLoadings) return;
    const auto few = samples_.thinned(stride);
    NoiseWatch watch(*few, Estimate::kLogcosh);  // Its own, as more samples may show more sources.
    const double cost = (inFloats() ? 1 : 0.5) / static_cast<double>(stride);
    improve({contrastOn(*few), {options_.maxIterations / 20, 1e-3}, cost, 1 / cost}, watch);
  }

  void approachInFloats() {
    if (inFloats() || productsPerSweep() <= 2e7) return;
    const auto floats = samples_.thinned(1);
    const Stopping stopping{options_.maxIterations, std::max(tolerance_, kFloatTolerance)};
    improve({contrastOn(*floats), stopping, 0.5, 0.7}, watch_);
  }

  void convergeByContrast() {
    for (int restarts = 0;; ++restarts) {
      byLogcosh_ =
          improve({contrastOn(samples_), {options_.maxIterations, tolerance_}, 1, 0.1}, watch_);
      w_.rowwise().normalize();
      const bool sweepHolds =
          options_.contrast.value_or(Contrast::kLogcosh) == Contrast::kLogcosh &&
          !options_.deflation && !watch_.realSources() &&
          options_.algorithm != IcaAlgorithm::kInfomax;
      if (!sweepHolds) byLogcosh_ = samples_.sweep(w_, Contrast::kLogcosh, false);
      if (!isConverged(termination_) || watch_.realSources() || restarts == kMostRestarts) return;
      const auto rotated =
          rotateWeakPair(samples_, w_, negentropiesIn(byLogcosh_, Estimate::kLogcosh));
      if (!rotated) return;
      w_ = *rotated;
    }
  }

  void findGaussianSources() {
    negentropies_ = negentropiesIn(byLogcosh_, Estimate::kLogcosh);
    gaussian_ = gaussianSources(samples_, w_, negentropies_, Estimate::kLogcosh);
  }

  /// Rotates the doubtful sources to the most negentropy that histograms find, and keeps the result
  /// if it gains more than chance would.
  void separateByShape() {
    if (w_.rows() < 2 || termination_ == Termination::kMaxIterations) return;
    const Indices rows = doubtfulSources(samples_, w_, byLogcosh_, gaussian_);
    if (rows.size() < 2) return;
    const Matrix byContrast = w_;
    const Termination contrastTermination = termination_;
    const Vector before = samples_.negentropies(w_(rows, all));
    Vector after = exploreByEntropy(rows, std::ssize(shapedAmong(rows, before)));

    const Indices shaped = shapedAmong(rows, after);
    if (gainsMoreThanChance(before, shaped.empty() ? after : Vector(after(shaped)),
                            independentSamples(samples_, w_(rows, all)))) {
      if (termination_ != Termination::kMaxIterations) improveEntropy(rows, tolerance_, shaped);
      after = samples_.negentropies(w_(rows, all));
      byLogcosh_ = samples_.sweep(w_, Contrast::kLogcosh, false);
      findGaussianSources();
    } else {
      w_ = byContrast;
      after = before;
      if (termination_ != Termination::kMaxIterations) termination_ = contrastTermination;
    }
    for (const Index i : shapedAmong(rows, after)) {
      negentropies_[rows[i]] = std::max(negentropies_[rows[i]], after[i]);
      std::erase(gaussian_, rows[i]);
    }
  }

  /// The positions in `rows` of the outputs that these negentropies show not to be Gaussian.
  [[nodiscard]] Indices shapedAmong(const Indices& rows, const Vector& byHistogram) const {
    return allBut(gaussianSources(samples_, w_(rows, all), byHistogram, Estimate::kHistogram),
                  byHistogram.size());
  }

  /// Solves to within the sampling error, and again for as long as a pair can be rotated out of a
  /// false optimum, or sources come out from among the Gaussian ones. Returns the negentropies.
  Vector exploreByEntropy(const Indices& rows, Index shapedBefore) {
    constexpr int kMostRounds = 6;
    const Index scanned = std::clamp<Index>(16'000 / std::ssize(rows), 2000, 8000);
    for (int round = 1;; ++round) {
      improveEntropy(rows, std::max(tolerance_, 0.2 / std::sqrt(samples_.count())));
      const Matrix filters = w_(rows, all);
      Vector negentropies = samples_.negentropies(filters);
      if (termination_ == Termination::kMaxIterations || round == kMostRounds) return negentropies;
      const Index shaped = std::ssize(shapedAmong(rows, negentropies));
      const bool emerging =
          shaped > std::exchange(shapedBefore, shaped) && shaped + 2 <= filters.rows();
      const auto rotated = rotateDependentPairs(samples_.outputs(filters, scanned), filters);
      if (!rotated && !emerging) return negentropies;
      if (rotated) w_(rows, all) = *rotated;
    }
  }

  /// Solves for those rows of W. With `counted`, the other positions in `rows` only follow.
  void improveEntropy(const Indices& rows, double tolerance, std::optional<Indices> counted = {}) {
    const Matrix basis = w_(rows, all);
    NoiseWatch watch(samples_, Estimate::kHistogram, basis);
    if (counted) watch.giveUpAllBut(std::move(*counted));
    solve({Objective::ofEntropy(samples_, basis), {options_.maxIterations, tolerance}, 3, 0.3},
          Matrix::Identity(basis.rows(), basis.rows()), watch,
          [&](const Matrix& rotation) { w_(rows, all) = product<double>(rotation, basis); });
  }

  /// Solves for all of W.
  Sweep improve(const Leg& leg, NoiseWatch& watch) {
    return solve(leg, w_, watch, [&](const Matrix& w) { w_ = w; });
  }

  /// `moveTo` sets W from the solver's own matrix. Returns the solver's last sweep.
  Sweep solve(const Leg& leg, Matrix start, NoiseWatch& watch,
              const std::function<void(const Matrix&)>& moveTo) {
    Stopping stopping = leg.stopping;
    if (!options_.deflation) {
      stopping.maxIterations = std::min(stopping.maxIterations, options_.maxIterations - steps_);
    }
    meter_.beginRun(stopping, leg.laterWork);
    const auto onStep = [&](const SolverStep& step) {
      constexpr double kStepsToGiveUp = 24;
      const Index outputs =
          watch.realSources() ? std::ssize(*watch.realSources()) : step.sweep.value.size();
      ++steps_;
      moveTo(step.w);
      observer_(w_, step.objective,
                meter_.fractionAfter(leg.cost * static_cast<double>(outputs), step.error,
                                     watch.suspectsNoise() ? kStepsToGiveUp : kInfinity));
      return true;
    };
    const SolverRun run{leg.objective, stopping, onStep};
    Solution solution =
        adapts() ? watch.solve(run, std::move(start)) : solveAsNamed(options_, run, start);
    moveTo(solution.w);
    termination_ = solution.termination;
    return std::move(solution.sweep);
  }

  const WhiteSamples& samples_;
  const IcaOptions& options_;
  const UnmixingObserver& observer_;
  Matrix w_;
  double tolerance_;
  NoiseWatch watch_;
  WorkMeter meter_;
  int steps_ = 0;
  Termination termination_ = Termination::kMaxIterations;
  Sweep byLogcosh_;  // At W, once the contrast has converged.
  Vector negentropies_;
  Indices gaussian_;
};

}  // namespace

Unmixing findUnmixing(const WhiteSamples& samples, Matrix start, const IcaOptions& options,
                      const UnmixingObserver& observer) {
  return UnmixingSearch(samples, std::move(start), options, observer).run();
}

}  // namespace lf

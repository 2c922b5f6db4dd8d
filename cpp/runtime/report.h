// What a fit says of itself: while it runs, and when it ends.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/error.h"

namespace lf {

struct Warning {
  std::string code;
  std::string message;
};

/// Why an iterative solver stopped.
enum class Termination : std::uint8_t {
  kTolerance,         ///< It met the tolerance that it was given.
  kStalledAtOptimum,  ///< Rounding hid all further gain first, and the gradient is small.
  kStalled,           ///< It found no step that gains, or met a NaN, and the gradient is not small.
  kMaxIterations,
};

constexpr bool isConverged(Termination termination) {
  return termination == Termination::kTolerance || termination == Termination::kStalledAtOptimum;
}

struct Report {
  bool converged = true;
  std::string reason = "closed-form";
  std::vector<double> trace;  ///< The objective after each iteration.
  std::vector<Warning> warnings;

  [[nodiscard]] int iterations() const { return static_cast<int>(trace.size()); }

  void warn(const char* code, std::string message) {
    warnings.push_back({code, std::move(message)});
  }

  /// Records how an iterative solver ended, and warns unless it converged.
  void finish(Termination termination, const char* solver);
};

template <class Model>
struct Fitted {
  Model model;
  Report report;
};

struct Progress {
  int iteration;
  double objective;
  double fraction;  ///< An estimate of the share of the work that is done.
};

/// Hears of each iteration, with a function that makes the model so far. It stops a fit by
/// throwing.
template <class Model>
using Observer = std::function<void(const Progress&, const std::function<Model()>&)>;

/// Adds an iteration to the trace, and tells the observer if there is one.
template <class Model, class MakeModel>
void recordIteration(Report& report, const Observer<Model>& observer, double objective,
                     double fraction, const MakeModel& makeModel) {
  report.trace.push_back(objective);
  if (observer) observer({report.iterations(), objective, fraction}, makeModel);
}

/// An observer for an inner solver, whose snapshots `convert` turns into the caller's model.
template <class Inner, class Model, class Convert>
Observer<Inner> convertSnapshots(const Observer<Model>& observer, Convert convert) {
  if (!observer) return {};
  return [&observer, convert](const Progress& progress, const std::function<Inner()>& snapshot) {
    observer(progress, [&] { return convert(snapshot()); });
  };
}

/// An observer for one stage of a fit, which takes the work from the share `from` to `to`.
template <class Model>
Observer<Model> duringStage(const Observer<Model>& observer, double from, double to) {
  if (!observer) return {};
  return [observer, from, to](Progress progress, const std::function<Model()>& snapshot) {
    progress.fraction = from + (to - from) * progress.fraction;
    observer(progress, snapshot);
  };
}

/// When a solver stops. Each fit has its own defaults.
struct Stopping {
  int maxIterations;
  double tolerance;
};

/// Estimates the share of a solver's iterations that are done, from how fast its error has lately
/// been falling towards the tolerance.
class Pace {
 public:
  explicit Pace(const Stopping& stopping) : stopping_(stopping) {}

  /// To be called once after each iteration. The result never falls.
  double fractionAfter(double error);

 private:
  Stopping stopping_;
  std::vector<double> leastLogErrors_;
  double fraction_ = 0;
};

}  // namespace lf

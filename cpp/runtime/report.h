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

struct Report {
  bool converged = true;
  std::string reason = "closed-form";
  std::vector<double> trace;  ///< The objective after each iteration.
  std::vector<Warning> warnings;

  [[nodiscard]] int iterations() const { return static_cast<int>(trace.size()); }

  void warn(const char* code, std::string message) {
    warnings.push_back({code, std::move(message)});
  }

  /// Records how an iterative solver ended, and warns if it ran out of iterations.
  void finish(bool metTolerance, const char* solver) {
    converged = metTolerance;
    reason = converged ? "tolerance" : "max-iterations";
    if (converged) return;
    warn("not-converged", text(solver, " had not converged after ", iterations(),
                               " iterations. Raise maxIterations or tolerance."));
  }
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

/// When a solver stops. Each fit has its own defaults.
struct Stopping {
  int maxIterations;
  double tolerance;

  /// How far a solver has come: by its count, or by the digits that its error has lost.
  [[nodiscard]] double fraction(int iteration, double error) const {
    const double digits = std::log(error) / std::log(tolerance);
    const double byCount = static_cast<double>(iteration) / maxIterations;
    return std::fmin(1, std::fmax(byCount, digits));
  }
};

}  // namespace lf

// The share of a fit's time that has passed, when its runs have steps of very different costs.
#pragma once

#include <algorithm>

#include "runtime/report.h"

namespace lf {

class WorkMeter {
 public:
  /// `laterWork` is what is expected after this run, as a multiple of the run's own work.
  void beginRun(const Stopping& stopping, double laterWork) {
    pace_ = Pace(stopping);
    laterWork_ = laterWork;
    doneBeforeRun_ = done_;
    steps_ = 0;
  }

  /// After a step of that cost. `mostStepsLeft` is for a run that will end short of its tolerance.
  double fractionAfter(double cost, double error, double mostStepsLeft) {
    done_ += cost;
    const double left =
        cost * std::min(++steps_ * (1 / pace_.fractionAfter(error) - 1), mostStepsLeft);
    const double later = laterWork_ * (done_ - doneBeforeRun_ + left);
    return fraction_ = std::max(fraction_, done_ / (done_ + left + later));
  }

 private:
  Pace pace_{{}};
  double laterWork_ = 0;
  double done_ = 0;
  double doneBeforeRun_ = 0;
  double steps_ = 0;
  double fraction_ = 0;
};

}  // namespace lf

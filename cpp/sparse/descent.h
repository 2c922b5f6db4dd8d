// When dictionary learning stops, and how far it has come.
#pragma once

#include "runtime/report.h"

namespace lf {

/// Follows an objective that is checked now and then, and that noise can raise.
class Descent {
 public:
  /// `rounding` is the least change that the arithmetic resolves, for rows of unit norm. `jitter`
  /// is how far a settled objective moves because the codes are not exact.
  Descent(double tolerance, double rounding, double jitter)
      : tolerance_(tolerance), rounding_(rounding), jitter_(jitter) {}

  /// Why it should stop, if it should.
  std::optional<Termination> check(double objective);

  /// An estimate of all the checks that it takes, those so far included.
  [[nodiscard]] double expectedChecks() const;

 private:
  double tolerance_;
  double rounding_;
  double jitter_;
  double last_ = kInfinity;
  double lowest_ = kInfinity;
  double fall_ = 0;
  int checks_ = 0;
  int checksSinceLowest_ = 0;
};

}  // namespace lf

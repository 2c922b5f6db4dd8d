#include "sparse/descent.h"

namespace lf {

std::optional<Termination> Descent::check(double objective) {
  constexpr int kPatience = 3;
  constexpr double kBatchNoise = 0.01;  // Mini-batches move a settled objective by less than this.
  if (!std::isfinite(objective)) return Termination::kStalled;
  ++checks_;
  fall_ = (last_ - objective) / (objective + rounding_);
  last_ = objective;
  checksSinceLowest_ = objective < lowest_ ? 0 : checksSinceLowest_ + 1;
  lowest_ = std::min(lowest_, objective);

  // An objective that is well above its lowest has not settled, however little it fell.
  const double rise = (objective - lowest_) / (objective + rounding_);
  if (fall_ <= tolerance_ && rise <= 5 * tolerance_) {
    return tolerance_ >= rounding_ ? Termination::kTolerance : Termination::kStalledAtOptimum;
  }
  if (checksSinceLowest_ < kPatience || fall_ > kBatchNoise) return std::nullopt;
  const bool isSettled = rise <= kBatchNoise || objective - lowest_ <= jitter_;
  return isSettled ? Termination::kStalledAtOptimum : Termination::kStalled;
}

// The fall between checks shrinks roughly as the inverse square of their count.
double Descent::expectedChecks() const {
  constexpr double kUsualFirstFall = 0.02;
  const double checks = std::max(checks_, 2);
  const double fall = checks_ < 2 ? kUsualFirstFall : std::abs(fall_);
  return std::max(checks + 1, checks * std::sqrt(fall / std::max(tolerance_, rounding_)));
}

}  // namespace lf

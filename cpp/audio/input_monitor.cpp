#include "audio/input_monitor.h"

namespace lf {

InputState InputMonitor::faultIn(const ChannelMatrix& covariance) const {
  const double negligible = 1e-8 * covariance.trace();
  for (Index a = 0; a < channels_; ++a) {
    if (covariance(a, a) <= negligible) return InputState::kSilentChannel;
    for (Index b = 0; b < a; ++b) {
      const double difference = covariance(a, a) + covariance(b, b) - 2 * covariance(a, b);
      if (difference <= negligible) return InputState::kIdentical;
    }
  }
  return InputState::kUsable;
}

bool InputMonitor::add(const ChannelMatrix& covariance) {
  constexpr double kPatienceSeconds = 0.5;
  constexpr double kLeastPower = 1e-24;
  const double power = covariance.trace();
  const bool silent = power < kLeastPower;
  if (silent && (level_ > 0 || state_ != InputState::kUsable)) return false;

  const InputState fault = silent ? InputState::kSilent : faultIn(covariance);
  faultySeconds_ = fault == InputState::kUsable ? 0 : faultySeconds_ + blockSeconds_;
  if (fault == InputState::kUsable || faultySeconds_ >= kPatienceSeconds) state_ = fault;
  if (fault != InputState::kUsable) return false;

  // A pause is both far below the talkers' level and as steady as background noise.
  floor_ = std::min(power, floor_ * (1 + 0.2 * blockSeconds_));
  if (power < 3e-3 * level_ && power < 10 * floor_) return false;
  level_ += (power - level_) * blockSeconds_ / 2;
  return true;
}

}  // namespace lf

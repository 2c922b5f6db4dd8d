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
  constexpr double kLeastPower = 1e-24;
  const double power = covariance.trace();
  const bool silent = power < kLeastPower;
  if (silent && state_ != InputState::kUsable) return false;
  // Once there has been sound, a short silence is only a pause.
  const double patience = silent && level_ > 0 ? 5 : 0.5;

  const InputState fault = silent ? InputState::kSilent : faultIn(covariance);
  faultySeconds_ = fault == InputState::kUsable ? 0 : faultySeconds_ + blockSeconds_;
  if (fault == InputState::kUsable || faultySeconds_ >= patience) state_ = fault;
  if (fault != InputState::kUsable) return false;

  // A pause is both far below the talkers' level and as steady as background noise.
  floor_ = std::min(power, floor_ * (1 + 0.2 * blockSeconds_));
  if (power < 3e-3 * level_ && power < 10 * floor_) return false;
  level_ += (power - level_) * blockSeconds_ / 2;
  return true;
}

}  // namespace lf

// Judges a live input block by block: whether there is sound to learn from, and whether the
// channels differ at all.
#pragma once

#include "audio/live_instantaneous.h"

namespace lf {

enum class InputState : std::uint8_t {
  kUsable,
  kSilent,
  kSilentChannel,  ///< One channel is silent while another is not.
  kIdentical,
  kFaint,  ///< This and the next are the verdicts of SoundCheck.
  kMono,
};

class InputMonitor {
 public:
  InputMonitor(Index channels, double blockSeconds)
      : channels_(channels), blockSeconds_(blockSeconds) {}

  /// Takes a block's Σ x xᵀ, and tells whether it is worth learning from. Learning from a pause
  /// would forget the talkers, who could then come back on other outputs.
  bool add(const ChannelMatrix& covariance);

  [[nodiscard]] InputState state() const { return state_; }

 private:
  [[nodiscard]] InputState faultIn(const ChannelMatrix& covariance) const;

  Index channels_;
  double blockSeconds_;
  InputState state_ = InputState::kUsable;
  double faultySeconds_ = 0;
  double level_ = 0;          // The mean power of the blocks learnt from.
  double floor_ = kInfinity;  // The least recent power.
};

}  // namespace lf

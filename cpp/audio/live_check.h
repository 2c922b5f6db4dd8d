// SoundCheck for a stream.
#pragma once

#include "audio/input_monitor.h"
#include "audio/sound_check.h"

namespace lf {

/// Only the constructor allocates.
class LiveCheck {
 public:
  /// Unless it `watchesDelays`, it stops listening once the sound is neither faint nor mono.
  LiveCheck(Index channels, double sampleRate, bool watchesDelays);

  /// Takes those columns of `samples` in.
  void take(const Rows<float>& samples, Range columns);

  /// Judges the latest frame, if one is due. To be called every few milliseconds. While the input
  /// `hasPlainFault`, which InputMonitor names, there is no verdict.
  void judge(bool hasPlainFault);

  [[nodiscard]] InputState state() const { return state_; }
  [[nodiscard]] bool hearsDelays() const { return check_.hearsDelays(); }

 private:
  [[nodiscard]] bool isDone() const { return !watchesDelays_ && check_.isSettled(); }

  Stft stft_;
  SoundCheck check_;
  Rows<float> heard_;  // A frame, and room for what comes before it is judged.
  Spectra spectra_;
  Index filled_ = 0;
  bool watchesDelays_;
  double soundSeconds_ = 0;  // Since it stopped being faint.
  InputState state_ = InputState::kUsable;
};

}  // namespace lf

// One microphone's recording, less what it heard of a known sound from a loudspeaker.
#pragma once

#include "runtime/parallel.h"
#include "runtime/report.h"

namespace lf {

/// Sound that stays with the caller, and is read a part at a time.
struct SoundSource {
  const char* name;
  Index length;
  std::function<void(Range, float*)> read;
};

struct EchoRemoval {
  double delay = 0;          ///< In samples, at the start of the recording.
  double drift = 0;          ///< How fast the delay grows, in parts per million.
  double reduction = 0;      ///< How much quieter the recording became, in dB.
  double peakReduction = 0;  ///< The most of that in any quarter of a second.
  Report report;
};

/// Calls write(range, samples) with each stretch of the result in turn.
EchoRemoval removeEcho(const SoundSource& recording, const SoundSource& played, double sampleRate,
                       const std::function<void(Range, const float*)>& write,
                       const std::function<void(const Progress&)>& onProgress);

}  // namespace lf

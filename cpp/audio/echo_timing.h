// When the microphone heard what the loudspeaker played.
#pragma once

#include "runtime/types.h"

namespace lf {

/// At time t, in seconds, the microphone hears what was played at offset + (1 − drift) t.
struct Timing {
  double offset;
  double drift;

  [[nodiscard]] double playedAt(double heard) const { return offset + (1 - drift) * heard; }
  [[nodiscard]] double heardAt(double played) const { return (played - offset) / (1 - drift); }
};

/// Unrelated voices and music score below this.
inline constexpr double kSureScore = 10;

struct TimingMatch {
  Timing timing;
  double score;  ///< The peak of the correlation, over its root mean square.
  /// About when the delay leapt, as it does when a device drops a buffer, or else 0. It lies at
  /// least a second from either end.
  double leap = 0;
};

/// Looks within half a second of `offset`, and 500 ppm of no drift. Signals have a peak of about 1.
TimingMatch findTiming(Rows<float> heard, const Rows<float>& played, double sampleRate,
                       double offset);

/// Every `factor`-th sample, low-passed. Only the top third of its band has aliases.
Rows<float> decimated(const Rows<float>& signal, Index factor);

}  // namespace lf

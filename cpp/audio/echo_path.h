// The way from a played sound to the microphone: a loudspeaker, two clocks and a room.
#pragma once

#include "audio/echo_filter.h"
#include "audio/echo_loudspeaker.h"

namespace lf {

/// A part of the recording, and the played sound around it. Each has a peak of 1.
struct Stretch {
  Rows<float> heard;
  Rows<float> played;
  double sampleRate;
  std::vector<Range> dropouts;  ///< Of `heard`.
};

/// What all frequencies share.
struct EchoPath {
  Timing timing;
  Loudspeaker loudspeaker;
  double gain;
  TapProfile profile;
};

struct PathSearch {
  /// Nothing, if the played sound was not heard, or if no one path serves the whole stretch.
  std::optional<EchoPath> path;
  double leap = 0;  ///< As in TimingMatch.
};

/// Looks within half a second of `offset` (see Timing).
PathSearch learnEchoPath(const Stretch& stretch, double offset);

/// Fits the room at every frequency, and gives what was heard of the played sound.
Rows<float> predictEcho(const Stretch& stretch, const EchoPath& path);

}  // namespace lf

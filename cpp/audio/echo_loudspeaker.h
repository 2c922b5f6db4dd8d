// What a loudspeaker does to a sound before the room does: u(t) = curve(volume(t) · x(t)).
#pragma once

#include <array>

#include "audio/echo_timing.h"

namespace lf {

/// A curve is a weighted sum of x, x², and for each of four knees, sign(x) max(|x| − knee, 0)².
inline constexpr Index kCurveTerms = 6;
using Curve = std::array<float, kCurveTerms>;

/// How a frame bears on the volume: Σ w Re(y ŷ*) and Σ w |ŷ|² over its frequencies.
struct VolumeEvidence {
  double cross = 0;
  double power = 0;
};

struct Loudspeaker {
  Curve curve{1};
  /// One for each frame of the recording. Frame t has its centre at (t − 1) hops.
  std::vector<double> volumes;
  double hopSeconds = 0;

  /// The played sound at these volumes, through some curve.
  [[nodiscard]] Rows<float> drive(const Rows<float>& played, double sampleRate, Timing timing,
                                  const Curve& through) const;

  /// Refits the volumes as straight pieces, as few as the evidence allows. No frame is trusted to
  /// better than the share `doubt`. Returns the weighted squares of the change.
  double updateVolumes(const std::vector<VolumeEvidence>& evidence, double doubt);
};

}  // namespace lf

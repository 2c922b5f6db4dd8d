// From a room's matrices to its sources. Unmixing leaves y = s + e, where e is the noise, which it
// has amplified, and the echoes that outlast a frame. Voices seldom share a point of the
// spectrogram, so Wiener's filter, with each source's variance at that point, takes much of e out.
#pragma once

#include "audio/room_model.h"

namespace lf {

class RoomFilter {
 public:
  RoomFilter(const RoomModel& model, const Stft& stft);

  /// The sources under that range of the channels, as the first channel has them. With no spare
  /// channel they add up to it, and so share its noise equally.
  [[nodiscard]] Rows<float> apply(const Rows<float>& channels, Range range) const;

 private:
  /// What one frame is worked in.
  struct Frame {
    Spectra spectra;
    Rows<float> outputs;
    Rows<float> powers;  ///< Of each output, with a margin of zeros; then their variances.
  };

  void unmix(Frame& frame) const;
  void smooth(Frame& frame) const;
  template <Index Channels>
  void estimate(Frame& frame, bool isLast) const;

  const Stft& stft_;
  Index channels_;
  Index sources_;
  Index reach_;  // A variance is the mean power within this many bins.
  // Matrices for each frequency: entry i has its real parts in row 2i, and the others in 2i + 1.
  Rows<float> unmixing_;
  Rows<float> noise_;  // W N Wᴴ
  Row<float> echoShares_;
};

}  // namespace lf

// Following talkers in a room. It refits on the last few seconds, a few frequencies at a time, so
// that no moment has much to do.
#pragma once

#include "audio/alignment.h"
#include "audio/delays.h"
#include "audio/room_model.h"

namespace lf {

/// Only the constructor allocates.
class LiveRoom {
 public:
  LiveRoom(Index channels, double sampleRate);

  [[nodiscard]] Index latency() const { return stft_.length(); }

  /// How many samples `exchange` may take before `finishHop` is due.
  [[nodiscard]] Index leftInHop() const { return stft_.hop() - filled_; }

  /// Takes those columns of `samples` in, and replaces them with output.
  void exchange(Rows<float>& samples, Range columns);

  /// With `fixedGains`, those are applied at every frequency in place of the room's filters.
  void finishHop(bool learn, const Demixing* fixedGains);

  /// Refits for that share of a hop. With `start`, it sets the filters to that matrix instead.
  void work(double hops, const Demixing* start);

 private:
  void moveToNextBand();

  Stft stft_;
  RoomModel model_;
  Alignment alignment_;
  Rows<float> input_;   // The frame being filled.
  Rows<float> output_;  // Overlapping sums, of which the first hop is complete.
  Spectra spectra_;
  Spectra filtered_;
  Rows<float> scratch_;
  Index filled_ = 0;
  Index nextFrame_ = 0;
  Index nextBand_ = 0;
  Index highOffset_ = 0;
  Index sweeps_ = 0;
  double credit_ = 0;     // Bands that may be refitted now.
  Index sweepsOwed_ = 0;  // Each new frame earns some, so a pause changes nothing.
  bool aligning_ = false;
};

}  // namespace lf

// What to make of a change in a stream. While there are fewer talkers than sources, sound from a
// new place is taken for one who speaks for the first time, and nobody is forgotten. Should that
// place turn out to lie right beside a known one, it is a known talker who shifted.
#pragma once

#include "audio/alignment.h"

namespace lf {

/// It counts in frames.
class Arrivals {
 public:
  /// For each new frame. The model `isVaried` if it has as many sounds as sources. Long echoes pass
  /// for a sound too, but have their talker's delays: `nearestDelays` is the least difference
  /// between two sources', in seconds.
  void add(bool isVaried, double nearestDelays, bool hearsStranger) {
    isDoubled_ = isVaried && nearestDelays < kDelayOfShift;
    sinceFull_ = isVaried && !isDoubled_ ? sinceFull_ + 1 : 0;
    const bool arrives = hearsStranger && sinceFull_ == 0 && isSettled();
    sinceStranger_ = arrives ? 0 : sinceStranger_ + 1;
    unsettled_ = arrives ? kFramesToLearnTalker : std::max<Index>(unsettled_ - 1, 0);
  }

  /// Until then, filters are more likely to harm than to help.
  [[nodiscard]] bool isSettled() const { return unsettled_ == 0; }

  /// Whether a change that long ago can only have been a move.
  [[nodiscard]] bool wasFull(Index framesAgo) const { return framesAgo < sinceFull_; }

  /// If the last stranger was a known talker, how many frames are wholly from the new place.
  std::optional<Index> takeShift() {
    if (!isDoubled_ || sinceStranger_ < kFramesToLearnTalker || sinceStranger_ >= kFramesToDecide)
      return {};
    unsettled_ = kFramesToLearnTalker / 2;
    return std::exchange(sinceStranger_, kFramesToDecide) - kOverlap;
  }

 private:
  static constexpr Index kFramesToLearnTalker = 16;
  static constexpr Index kFramesToDecide = 2 * kFramesToLearnTalker;
  static constexpr Index kOverlap = 4;

  Index unsettled_ = kFramesToLearnTalker + kOverlap;
  Index sinceStranger_ = kFramesToDecide;
  Index sinceFull_ = 0;
  bool isDoubled_ = false;  // One talker is on two sources.
};

}  // namespace lf

// What to make of a change in a stream. While there are fewer sounds than sources, sound from a new
// place is taken for a talker who speaks for the first time, and nobody is forgotten. Should that
// place turn out to lie right beside a known one, it is a known talker who shifted.
#pragma once

#include "runtime/types.h"

namespace lf {

/// It counts in frames.
class Arrivals {
 public:
  /// For each new frame. The model `isFull` if it has as many sounds as sources.
  void add(bool isFull, bool hearsStranger) {
    ++sinceStranger_;
    sinceFull_ = isFull ? sinceFull_ + 1 : 0;
    const bool arrives = hearsStranger && !isFull && isSettled();
    if (arrives) sinceStranger_ = 0;
    unsettled_ = arrives ? kFramesToLearnTalker : std::max<Index>(unsettled_ - 1, 0);
  }

  /// Until then, filters are more likely to harm than to help.
  [[nodiscard]] bool isSettled() const { return unsettled_ == 0; }

  /// Whether a change that long ago can only have been a move.
  [[nodiscard]] bool wasFull(Index framesAgo) const { return framesAgo < sinceFull_; }

  /// If the last stranger was a known talker, how many frames are wholly from the new place.
  /// `nearestDelays` is the least difference between two sources' delays, in seconds.
  std::optional<Index> takeShift(double nearestDelays) {
    if (sinceStranger_ >= kFramesToDecide || sinceFull_ == 0 || nearestDelays >= kDelayOfShift)
      return {};
    unsettled_ = kFramesToLearnTalker / 2;
    return std::max<Index>(std::exchange(sinceStranger_, kFramesToDecide) - kOverlap, 0);
  }

 private:
  static constexpr Index kFramesToLearnTalker = 16;
  static constexpr Index kFramesToDecide = 2 * kFramesToLearnTalker;
  static constexpr Index kOverlap = 4;
  /// 2 cm of path. Microphones can hardly part two talkers who are nearer than that.
  static constexpr double kDelayOfShift = 65e-6;

  Index unsettled_ = kFramesToLearnTalker + kOverlap;
  Index sinceStranger_ = kFramesToDecide;
  Index sinceFull_ = 0;
};

}  // namespace lf

// Which frames of a stream the model keeps. People take turns, and a filter that shuts a talker out
// can only be learnt from frames that hold that talker. So the oldest frame makes way for a new
// one, unless it is among the last that were heard of someone.
#pragma once

#include "audio/room_model.h"

namespace lf {

/// A slot is one of the model's frames. Only the constructor allocates.
class FrameMemory {
 public:
  explicit FrameMemory(const RoomModel& model);

  /// The slots in use, oldest first.
  [[nodiscard]] std::span<const Index> used() const { return std::span(slots_).subspan(free_); }
  [[nodiscard]] std::span<const Index> free() const { return std::span(slots_).first(free_); }

  /// Gives the slot for a new frame.
  Index admit(const RoomModel& model);

  /// Someone moved just before that slot's frame. Frees the earlier ones, but for the last of
  /// talkers who have been silent since.
  void forgetBefore(Index slot, const RoomModel& model);

  /// Frees all but so many of the latest.
  void keepLast(Index count) { free_ = std::max(free_, std::ssize(slots_) - count); }

 private:
  /// Puts the slot at that place of the order last among the free ones.
  void release(Index place);

  Indices slots_;  // The free ones, and then those in use.
  Index free_;
};

}  // namespace lf

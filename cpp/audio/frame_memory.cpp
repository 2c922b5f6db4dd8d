#include "audio/frame_memory.h"

#include <numeric>

namespace lf {
namespace {

constexpr Index kFramesOfEach = 24;  // Three seconds of a voice.
constexpr float kQuiet = 0.2F;       // Of a talker's mean power.

using Counts = std::array<Index, kMostRoomChannels>;

/// Counts the frame for each talker whom it holds, and tells whether any of them still needs it.
bool tally(Counts& heard, const RoomModel& model, Index slot) {
  bool isNeeded = false;
  for (Index k = 0; k < model.sources(); ++k) {
    if (model.loudness(k, slot) > 1 && ++heard[k] <= kFramesOfEach) isNeeded = true;
  }
  return isNeeded;
}

}  // namespace

FrameMemory::FrameMemory(const RoomModel& model) : slots_(model.frames()), free_(model.frames()) {
  std::iota(slots_.begin(), slots_.end(), 0);
}

Index FrameMemory::admit(const RoomModel& model) {
  if (free_ == 0) {
    Counts heard{};
    Index oldest = 0;
    for (Index place = std::ssize(slots_) - 1; place >= 0; --place) {
      if (!tally(heard, model, slots_[place])) oldest = place;
    }
    release(oldest);
  }
  --free_;
  std::ranges::rotate(slots_, slots_.begin() + 1);
  return slots_.back();
}

void FrameMemory::forgetBefore(Index slot, const RoomModel& model) {
  Counts since{};
  Index end = std::ssize(slots_);
  for (bool isReached = false; !isReached && end > free_; isReached = slots_[end] == slot)
    tally(since, model, slots_[--end]);
  Counts before{};
  while (end > free_) {
    const Index earlier = slots_[end - 1];
    bool isStale = false;
    for (Index k = 0; k < model.sources(); ++k)
      isStale = isStale || (since[k] > 1 && model.loudness(k, earlier) > kQuiet);
    if (isStale || !tally(before, model, earlier)) {
      release(end - 1);
    } else {
      --end;
    }
  }
}

void FrameMemory::release(Index place) {
  std::rotate(slots_.begin() + free_, slots_.begin() + place, slots_.begin() + place + 1);
  ++free_;
}

}  // namespace lf

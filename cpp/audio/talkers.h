// Each stretch of a recording is separated in an order of its own. This keeps each talker on one
// output, by where they were last heard.
#pragma once

#include "audio/room_model.h"

namespace lf {

class Talkers {
 public:
  /// Source k of the recording is row order[k] of `sources`, which came from that model.
  Order follow(const RoomModel& model, const Rows<float>& sources);

 private:
  std::vector<Demixing>
      places_;  // At each of some frequencies: channels × talkers, of unit length.
  std::array<double, kMostRoomChannels> certainty_{};  // 0 for a talker who has not yet spoken.
};

}  // namespace lf

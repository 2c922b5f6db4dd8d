// Each stretch of sound is separated in an order of its own. This keeps each talker on one
// output, by where they were last heard.
#pragma once

#include "audio/room_model.h"

namespace lf {

/// For each output, how surely it is a talker, from 0 to 1.
using Presence = std::array<double, kMostRoomChannels>;

/// In a stretch where a talker is silent, an output holds only the others' echoes, 10 dB down or
/// more. One output per row.
Presence presenceIn(const Rows<float>& outputs);

/// Only the constructor allocates.
class Talkers {
 public:
  explicit Talkers(Index channels);

  /// Talker k is the model's output order[k]. `delays` are its alignment's.
  Order recognize(const RoomModel& model, const Scores& delays, const Presence& presence);

  /// Keeps the places that `recognize` last saw, of those who were present.
  void remember(const Order& order, const Presence& presence);

  /// Whether the next frame of a stream has far more sound than usual from none of the places that
  /// `recognize` last saw.
  bool hearsStranger(const RoomModel& model, const Spectra& spectra);

 private:
  // At each of some frequencies: channels × outputs, with columns of unit length.
  std::vector<Demixing> seen_;
  std::vector<Demixing> places_;
  double usually_ = 1e-300;   // The sound in a frame,
  double usuallyAstray_ = 0;  // and its part that is from no known place.
  Scores seenDelays_ = Scores::Zero();
  Scores delays_ = Scores::Zero();
  Presence certainty_{};  // 0 for a talker who has not yet spoken.
};

}  // namespace lf

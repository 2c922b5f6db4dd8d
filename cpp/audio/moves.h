// Finding when a talker moved. While W is right, two outputs are uncorrelated at every frequency,
// whoever speaks. So sums of their product over time stay small, unless W suits only some of the
// frames: a score test for a change point, pooled over the frequencies.
#pragma once

#include "audio/room_model.h"

namespace lf {

/// Only the constructor allocates. Its ratios are about 1.5 by chance, as frames overlap.
class MoveEvidence {
 public:
  explicit MoveEvidence(const RoomModel& model);

  /// Begins again, on these of the model's frames, which are in the order of time.
  void reset(std::span<const Index> frames);
  [[nodiscard]] const Indices& frames() const { return frames_; }

  /// The first bands of the model are those that tell.
  [[nodiscard]] Index bands() const { return bands_; }
  void add(const RoomModel& model, Index band);

  /// How far W is from suiting the frames as a whole.
  [[nodiscard]] double misfit() const { return whole_ / (chanceOfWhole_ + 1e-30); }

  /// How many frames came before the clearest move that has `before` and `after` frames or more
  /// around it, or 0 if nothing moved.
  [[nodiscard]] Index framesBeforeMove(Index before, Index after) const;

 private:
  void addPair(const Bin& bin, Index a, Index b, double noiseShare);

  Index bands_;
  Indices frames_;
  Rows<float> weights_;
  Rows<float> sums_;   // At one frequency, up to each frame: Σ g in two rows, and Σ |g|².
  Rows<float> tests_;  // For a move after each frame: the squared sum, and what chance would give.
  double whole_ = 0;
  double chanceOfWhole_ = 0;
};

/// A talker who moves while a source is free gets that source too, so W suits all frames. This
/// finds how many of the first `count` came before one source fell silent and another began, or
/// gives 0. At least `least` frames lie on each side.
Index framesBeforeHandover(const RoomModel& model, Index count, Index least);

}  // namespace lf

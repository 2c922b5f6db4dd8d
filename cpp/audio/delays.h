// Telling an instantaneous mixture from a room.
#pragma once

#include "signal/stft.h"

namespace lf {

enum class Mixing : std::uint8_t { kAuto, kInstantaneous, kRoom };

/// Without delays, u = Im(xᵢ xⱼ*) has mean zero at each frequency, whatever the mixing matrix and
/// the sensor noise. So (Σ u)² / Σ u² over frames is about 1, and in a room it grows with their
/// number. Each u is divided by the frame's power, so that quiet frames count as much as loud ones.
/// The channels are brought to one level first, so that their gains do not count.
/// Talkers with a microphone each have opposite u, so u times the channels' imbalance is tried too.
class DelayEvidence {
 public:
  static constexpr double kScoreOfRoom = 1.7;

  /// Past frames' weight shrinks by `keep` with each new one.
  DelayEvidence(Index channels, const Stft& stft, double keep);

  /// Allocates nothing.
  void add(const Spectra& spectra);

  /// The mean of that ratio over the frequencies, for the channel and the kind that give the most.
  [[nodiscard]] double score() const;

 private:
  double keep_;
  Matrix sums_;  // At each frequency: the first channel's Σ power p, then two Σ u for each other.
  Matrix squares_;
  Vector levels_;  // Each channel's Σ p over all these frequencies.
  double frames_ = 0;
};

}  // namespace lf

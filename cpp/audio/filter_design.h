// From a room's matrices to filters that look only a little ahead. The ideal gains G need much of
// the future, and cutting that off costs decibels. So it seeks the filters H, within the taps that
// the convolver has, with the least Σ (H − G) C (H − G)ᴴ over the frequencies, where C is the
// channels' covariance: the error goes where there is least sound. The method is Douglas and
// Rachford's, which takes turns between that sum and the limits in time.
#pragma once

#include "audio/alignment.h"
#include "audio/convolver.h"
#include "audio/room_model.h"

namespace lf {

/// Its work comes in small steps. Only the constructor allocates.
class FilterDesign {
 public:
  FilterDesign(Index channels, const Stft& stft, const Convolver& convolver);

  /// Takes G and C from the model. The bands come in order, before the first step.
  void aim(const RoomModel& model, Index band, const Alignment& alignment);

  /// After the last of them, the convolver has its next filters.
  [[nodiscard]] Index steps() const { return kRounds * stepsInRound() + entries() * (1 + parts_); }

  /// Returns the work, in samples transformed.
  Index take(Index step, Stft& stft, Convolver& convolver);

 private:
  static constexpr Index kRounds = 6;

  [[nodiscard]] Index entries() const { return square(channels_); }
  /// The last source's filters follow from the others', as all add up to the first channel.
  [[nodiscard]] Index freeEntries() const { return entries() - channels_; }
  [[nodiscard]] Index stepsInRound() const { return 2 * freeEntries() + 1; }

  void findTaps(Index entry, Stft& stft);
  void moveTowardsIdeal();

  Index channels_;
  double binWidth_;
  Index parts_;
  Index lookAhead_;
  Variances levels_{};  // The channels' power around the frequency at hand.
  // Row k · channels + c is from channel c to source k, at each frequency.
  Spectra ideal_;
  Spectra state_;
  Spectra limited_;  // The state within the limits in time.
  Spectra pull_;     // C (C + R)⁻¹, where the diagonal R sets the length of a step.
  Row<float> taper_;
  Row<float> response_;
  Row<float> taps_;  // The same, from the first that looks ahead.
};

}  // namespace lf

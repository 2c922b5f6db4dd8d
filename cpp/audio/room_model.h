// Separation in a room, where mixing is a convolution: one demixing matrix for each frequency.
// A source's variance in a frame is its power over all frequencies (independent vector analysis),
// which keeps the frequencies in one order, or over the nearby ones, which separates better.
#pragma once

#include <span>

#include "audio/bin.h"
#include "signal/stft.h"

namespace lf {

/// What a live stream calls while it runs does not allocate.
class RoomModel {
 public:
  /// `frames` is a multiple of 4; `binWidth` is in hertz.
  RoomModel(Index channels, Index bins, Index frames, double binWidth);

  /// Replaces some of the frames that it learns from.
  void setFrames(Index first, std::span<const Spectra> frames);

  /// Measures each source's power over all frequencies, for the updates that follow.
  void measureOverall();

  /// How many sources' power, as last measured, hardly changes from frame to frame.
  [[nodiscard]] Index steadySources() const;

  /// Narrow bands of frequencies. An update reads the two neighbouring bands, and writes its own.
  [[nodiscard]] const Blocks& bands() const { return bands_; }

  /// `overallShare` is the weight of the overall power in the variance. `weights` comes from
  /// `makeScratch`. Returns the sum over the band of the share of power that changed source.
  double update(Index band, float overallShare, Rows<float>& weights);

  [[nodiscard]] Rows<float> makeScratch() const { return overall_; }

  /// Gives every frequency of a band the same matrix.
  void assign(Index band, const Demixing& w);

  /// The frequencies at which voices have enough power to guide the others.
  [[nodiscard]] std::span<Bin> guidingBins() { return std::span(bins_).first(guidingCount_); }

  /// Puts the band's latest matrices in force for `filter`.
  void publish(Index band);

  /// Each source as the first channel has it.
  void filter(Spectra& sources, const Spectra& channels) const;

 private:
  std::vector<Bin> bins_;
  Blocks bands_;
  Index guidingCount_;
  Rows<float> overall_;
  std::vector<Rows<float>> overallParts_;  // Its terms, from 16 stretches of the spectrum.
  Vector power_;                           // The channels' recent mean power at each frequency.
  Index framesSeen_ = 0;
  double meanPower_ = 0;
  Spectra filters_;  // Row k · channels + c is the gain from channel c to source k.
};

}  // namespace lf

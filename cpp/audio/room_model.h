// Separation in a room, where mixing is a convolution: one demixing matrix for each frequency.
// A source's variance in a frame is its power over all frequencies (independent vector analysis),
// which keeps the frequencies in one order, or over the nearby ones, which separates better.
// With spare channels, the outputs past the sources are a background that the sources are kept
// clear of (Scheibler and Ono 2019).
#pragma once

#include <span>

#include "audio/bin.h"
#include "audio/noise.h"
#include "signal/stft.h"

namespace lf {

/// The overall power's share in variances that are local.
inline constexpr float kLocalOverallShare = 0.005F;
/// The share of one sound's power that its echoes put off its direction.
inline constexpr double kVarietyOfEchoes = 0.012;

/// What a live stream calls while it runs does not allocate.
class RoomModel {
 public:
  /// `frames` is a multiple of 4.
  RoomModel(Index channels, Index sources, const Stft& stft, Index frames);

  [[nodiscard]] Index channels() const { return overall_.rows(); }
  [[nodiscard]] Index sources() const { return sources_; }
  [[nodiscard]] Index frames() const { return overall_.cols(); }
  /// As last measured.
  [[nodiscard]] double framesWithSound() const { return presentCount_; }
  [[nodiscard]] const Bin& bin(Index f) const { return bins_[f]; }

  /// The nearest bin.
  [[nodiscard]] Index binAt(double hertz) const;

  /// Narrow bands of frequencies. An update reads the two neighbouring bands, and writes its own.
  [[nodiscard]] const Blocks& bands() const { return bands_; }
  [[nodiscard]] Index bandsBelow(double hertz) const { return binAt(hertz) / bands_.size; }

  /// The frequencies at which voices have enough power to guide the others.
  [[nodiscard]] std::span<Bin> guidingBins() { return std::span(bins_).first(guidingCount_); }

  [[nodiscard]] Index guidingBands() const { return divideRoundingUp(guidingCount_, bands_.size); }

  /// Replaces some of the frames that it learns from.
  void setFrames(Index first, std::span<const Spectra> frames);
  /// The same in steps: this once, and then the next until all the bins have had their turn.
  void countFrames(Index first, std::span<const Spectra> frames);
  void fillFrames(Index first, std::span<const Spectra> frames, Range bins);

  /// Silences those frames.
  void forget(Index band, std::span<const Index> frames);

  void setNoise(Index band, const Noise& noise);

  /// With spare channels, makes the sources the outputs with the most power.
  void findPrincipalOutputs();

  /// Measures each source's power over all frequencies, for the updates that follow.
  void measureOverall();
  /// The same in steps.
  [[nodiscard]] Index overallParts() const { return std::ssize(overallParts_); }
  void measurePart(Index part);
  void finishOverall();

  /// A source's power in that frame, as last measured, over its mean.
  [[nodiscard]] float loudness(Index source, Index frame) const { return overall_(source, frame); }

  /// Measures whether there are as many sounds as sources, in steps that follow `measureOverall`.
  /// If not, W is free to explain one sound and its noise as two, and noise is not allowed for.
  void measureVariety(Index part);

  /// How much of the noise is allowed for: 0 if there are too few sounds.
  [[nodiscard]] double noiseShare() const { return noiseShare_; }

  /// The share of the channels' power that is their own steady noise.
  [[nodiscard]] double shareOfNoiseInPower() const;

  /// How many sources' power, as last measured, hardly changes from frame to frame.
  [[nodiscard]] Index steadySources() const;

  [[nodiscard]] Rows<float> makeScratch() const { return overall_; }

  /// Fills `weights`, from `makeScratch`, with 1 / variance for each output and frame, or 0 if it
  /// is silent. The variances have mean 1, of which `overallShare` is from the overall power, and
  /// then `floor` and the noise are added.
  void weigh(Index band, float overallShare, float floor, Rows<float>& weights) const;

  /// Returns the sum over the band of the share of power that changed source.
  double update(Index band, float overallShare, bool withSpare, Rows<float>& weights);

  /// Every band, on all threads. Returns the mean of that share.
  double updateAll(float overallShare, bool withSpare);

  /// Source k becomes what source order[k] was.
  void reorder(Index band, const Order& order);

 private:
  /// Over the frames with sound.
  [[nodiscard]] float meanOf(const float* powers) const;

  std::vector<Bin> bins_;
  Index sources_;
  double binWidth_;
  Blocks bands_;
  Index guidingCount_;
  Rows<float> overall_;
  std::vector<Rows<float>> overallParts_;  // Its terms, from 16 stretches of the spectrum.
  Vector power_;                           // The channels' recent mean power at each frequency.
  Scores variety_ = Scores::Zero();  // For two sources: Σ λ₂ above the diagonal, and Σ λ₁ below.
  double noiseShare_ = 0;
  Index framesSeen_ = 0;
  double meanPower_ = 0;
  Row<float> present_;  // 1 for each frame with sound, and 0 for the others.
  float presentCount_ = 1;
};

}  // namespace lf

// A recording of any length. It stays with the caller and is read a stretch at a time, and the
// sources are written over it, so that memory does not grow with its length.
#pragma once

#include "runtime/headway.h"
#include "runtime/report.h"
#include "signal/stft.h"

namespace lf {

/// The caller's samples. Only the thread that made the call may read or write them.
struct Tracks {
  Index count;
  Index length;
  std::function<void(Index track, Range, float*)> read;
  std::function<void(Index track, Range, const float*)> write;
};

/// What a separation saw on its way that speaks against its result.
struct Doubts {
  Index likeNoise = 0;  ///< How many sources are too like steady noise to be told apart.
  bool tooFewSounds = false;
  bool onlyNoise = false;   ///< What tells the sources apart is hardly louder than the noise.
  double crowdedShare = 0;  ///< Of the time, in which there are more talkers than channels.
};

/// Gives the channels scaled to about ±1, without their offsets and clicks, which unmixing would
/// amplify.
class Recording {
 public:
  /// Makes two passes over the samples, and refuses any that is not finite.
  Recording(Tracks tracks, double sampleRate, const Headway& headway);

  [[nodiscard]] Index channels() const { return std::ssize(kept_); }
  [[nodiscard]] Index length() const { return tracks_.length; }
  [[nodiscard]] double sampleRate() const { return sampleRate_; }
  /// What a sample of 1 has become.
  [[nodiscard]] double scale() const { return scale_; }
  [[nodiscard]] const Matrix& covariance() const { return covariance_; }
  [[nodiscard]] const std::vector<Range>& clicks() const { return clicks_; }
  /// All of it, in stretches of a few megabytes.
  [[nodiscard]] Blocks stretches() const;

  /// From now on it has only these channels, of which the first is still the first.
  void keep(Indices channels) { kept_ = std::move(channels); }

  /// From now on each channel is at about the first one's level, by a power of two.
  void matchGains();

  /// Channels × samples, with zeros outside the recording.
  [[nodiscard]] Rows<float> read(Range range) const;

  /// Up to `most` frames, evenly spaced, that overlap by no more than half.
  [[nodiscard]] FrameStarts spacedFrames(const Stft& stft, Index most) const;
  void analyse(Stft& stft, FrameStarts starts,
               const std::function<void(const Spectra&)>& use) const;

  /// Takes the next stretch of the sources. The channels under it can be read until the next call.
  void write(Rows<float> sources);

  /// Writes what is left, after which `read` gives the sources. Returns each one's Σ s².
  Vector finish();

 private:
  [[nodiscard]] float findPeak(const Headway& headway) const;
  void survey(const Headway& headway);

  Tracks tracks_;
  Indices kept_;
  double sampleRate_;
  float scale_ = 1;
  std::vector<float> offsets_;  // For each track, as are the gains and the covariance.
  std::vector<float> gains_;
  std::vector<Range> clicks_;
  Matrix covariance_;
  Rows<float> pending_;
  Index written_ = 0;
  Vector energies_;
};

}  // namespace lf

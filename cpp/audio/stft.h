// Frames to spectra and back, with a Hann window and a hop of a quarter of the frame.
#pragma once

#include <complex>
#include <memory>

#include "numerics/parallel.h"

namespace lf {

/// Channels × frequencies.
using Spectra = Rows<std::complex<float>>;

/// Allocates nothing after it is made.
class Stft {
 public:
  /// The frame is the longest with a quick transform that lasts no more than `seconds`.
  Stft(Index channels, double seconds, double sampleRate);

  [[nodiscard]] Index length() const { return window_.size(); }
  [[nodiscard]] Index hop() const { return length() / 4; }
  [[nodiscard]] Index bins() const { return length() / 2 + 1; }
  [[nodiscard]] double binWidth() const { return sampleRate_ / static_cast<double>(length()); }

  /// Of the frame that begins at `start` in each row of `signals`, with zeros outside them.
  void analyse(Spectra& spectra, const Rows<float>& signals, Index start);

  /// Adds that frame's share back into the signals.
  void synthesize(Rows<float>& signals, const Spectra& spectra, Index start);

 private:
  struct Transform;

  double sampleRate_;
  Row<float> window_;
  std::vector<std::shared_ptr<Transform>> transforms_;  // One per channel, to run side by side.
};

}  // namespace lf

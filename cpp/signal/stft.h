// Frames to spectra and back, with a Hann window and a hop of a quarter of the frame.
#pragma once

#include <complex>
#include <span>

#include "runtime/parallel.h"
#include "signal/fft.h"

namespace lf {

/// Channels × frequencies.
using Spectra = Rows<std::complex<float>>;

/// Whether the first channel is constant, as digital silence is once an offset is taken off. Past
/// its second frequency such a frame has only rounding.
inline bool isSilent(const Spectra& spectra) {
  return std::norm(spectra(0, 4)) <= 1e-12F * std::norm(spectra(0, 0));
}

/// Allocates nothing after it is made. Each thread needs its own copy.
class Stft {
 public:
  /// The frame is the longest with a quick transform that lasts no more than `seconds`.
  Stft(double seconds, double sampleRate);

  [[nodiscard]] Index length() const { return window_.size(); }
  [[nodiscard]] Index hop() const { return length() / 4; }
  [[nodiscard]] Index bins() const { return length() / 2 + 1; }
  [[nodiscard]] double binWidth() const { return sampleRate_ / static_cast<double>(length()); }

  /// Of the frame that begins at `start` in each row of `signals`, with zeros outside them.
  void analyse(Spectra& spectra, const Rows<float>& signals, Index start);
  void analyseRow(Spectra& spectra, const Rows<float>& signals, Index row, Index start);

  /// Adds that frame's share back into the signals.
  void synthesize(Rows<float>& signals, const Spectra& spectra, Index start);

  /// The bare transforms of one frame, with no window. There and back multiplies by the length.
  void forward(std::complex<float>* spectrum, const float* frame);
  void inverse(float* frame, const std::complex<float>* spectrum);

 private:
  double sampleRate_;
  Row<float> window_;
  Row<float> frame_;
  RealFft fft_;
};

struct FrameStarts {
  Index first;
  Index hop;
  Index count;
};

/// Analyses the frames on all threads, and calls use(index, spectra) with one run after another.
void analyseFrames(const Stft& stft, const Rows<float>& signals, FrameStarts starts,
                   const std::function<void(Index, std::span<const Spectra>)>& use);

}  // namespace lf

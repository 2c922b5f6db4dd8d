// The steady noise that each channel has of its own, from the quietest moments at each frequency.
#pragma once

#include "audio/demixing.h"
#include "signal/stft.h"

namespace lf {

/// Only the constructor allocates.
class Noise {
 public:
  /// Short enough to fit in the pauses of speech.
  static constexpr double kFrameSeconds = 0.128;

  /// It remembers the last `frames` that it is given.
  Noise(Index channels, const Stft& stft, Index frames);

  void add(const Spectra& spectra);

  [[nodiscard]] Index bands() const { return std::ssize(variances_); }
  /// Brings that band of frequencies up to date.
  void estimate(Index band);

  /// In the spectrum of a frame of that length.
  [[nodiscard]] Variances at(double hertz, Index length) const;

 private:
  Index channels_;
  double bandWidth_;
  Index length_;
  Index added_ = 0;
  Spectra products_;    // For each band and then frame, a row of Σ x xᴴ over the band.
  Rows<float> powers_;  // Bands × frames.
  std::vector<float> sorted_;
  std::vector<Variances> variances_;
};

}  // namespace lf

// What fixed filters leave of a room's echoes, a mask that follows the voices can take out: they
// seldom share a point of the spectrogram. Its frames are long enough to tell overtones apart, yet
// only their last two blocks are put out, so it lags by one block (Mauler and Martin 2007).
#pragma once

#include "audio/demixing.h"
#include "signal/stft.h"

namespace lf {

/// Only the constructor allocates.
class LiveMask {
 public:
  LiveMask(Index sources, Index block, double sampleRate);

  /// Takes a block of each source, and replaces it with the block before. Their sum is kept.
  /// Unless it `masks`, each of them is.
  void exchange(Rows<float>& block, bool masks);

 private:
  void measureVariances();
  void measureEchoes();
  void mask();

  Stft stft_;
  Row<float> analysis_;   // It rises until the last block, and falls within it.
  Row<float> synthesis_;  // Times the end of the other, a Hann window two blocks long.
  Rows<float> heard_;     // The latest frame.
  Rows<float> overlap_;   // The last frame's share of the next block.
  Row<float> frame_;
  Spectra spectra_;
  Rows<float> powers_;  // With a zero at each end.
  Rows<float> variances_;
  // At each frequency:
  Row<float> lingering_;  // the recent power of all sources,
  Row<float> depths_;     // Σ that power / a source's, over the sources and the recent frames,
  Row<float> echoes_;     // and the variance of the echoes.
  float frames_ = 0;      // How many count as recent.
};

}  // namespace lf

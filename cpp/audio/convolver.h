// Long filters from every channel to every source, with a short delay. Each filter is cut into
// parts one block long, which act on the spectra of the last blocks (overlap-save).
#pragma once

#include "audio/demixing.h"
#include "signal/stft.h"

namespace lf {

/// Only the constructor allocates.
class Convolver {
 public:
  /// The filters reach back `seconds`. They look as far ahead as keeps the latency under 50 ms,
  /// with a block to spare for a later stage.
  Convolver(Index channels, double seconds, double sampleRate);

  [[nodiscard]] Index latency() const { return block_ + lookAhead_; }
  [[nodiscard]] Index lookAhead() const { return lookAhead_; }
  [[nodiscard]] Index block() const { return block_; }
  [[nodiscard]] Index parts() const { return parts_; }

  /// How many samples the block still lacks.
  [[nodiscard]] Index lacking() const { return block_ - filled_; }

  /// Takes those columns of `samples` in, no more than are lacking, and replaces them with output.
  void exchange(Rows<float>& samples, Range columns);

  /// Once none are lacking, makes the next block of output, which the caller may change.
  /// With `fixedGains`, those are applied in place of the filters. A change of either fades in.
  Rows<float>& finishBlock(const Demixing* fixedGains);

  /// Sets one block of the next filter from channel c to source k, where `entry` is k · channels +
  /// c. The first tap of part 0 looks furthest ahead.
  void setPart(Index entry, Index part, const float* taps);

  /// The next filters take over at the next block. Until then no part may be set.
  void commit() { isCommitted_ = true; }
  [[nodiscard]] bool isCommitted() const { return isCommitted_; }

 private:
  void transform(Rows<float>& to, Index signal, const float* samples);
  void render(Rows<float>& to);

  Stft stft_;
  Index channels_;
  Index block_;
  Index lookAhead_;
  Index parts_;
  Rows<float> input_;  // The last samples, which end with the block being filled.
  Rows<float> output_;
  Rows<float> fading_;
  // Spectra, with real and imaginary parts in rows of their own.
  Rows<float> history_;  // By channel and then block, as a ring.
  Rows<float> filters_;  // By entry and then part.
  Rows<float> next_;
  Rows<float> sum_;
  Spectra spectrum_;
  Row<float> frame_;
  std::optional<Demixing> gains_;
  Index filled_ = 0;
  Index newest_ = 0;
  bool isCommitted_ = false;
};

}  // namespace lf

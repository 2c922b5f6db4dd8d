// One frequency of a short-time spectrum, and the update that separates it. Each source is taken
// to be a complex Gaussian whose variance changes from frame to frame.
#pragma once

#include "audio/demixing.h"

namespace lf {

/// It holds the outputs y = W x, not the channels, since near microphones give a covariance too
/// ill-conditioned for float. Only the constructor allocates.
class Bin {
 public:
  /// `frames` is a multiple of 4. All start silent.
  Bin(Index channels, Index frames);

  /// `x` has one value per channel, `stride` apart.
  void setFrame(Index frame, const std::complex<float>* x, Index stride);

  /// Improves W. Row k of `weights` is 1 / variance of source k in each frame.
  /// Returns the share of the outputs' power that changed from one to another.
  double update(const View<float>& weights, double noisePower);

  /// Changes W, and the outputs with it.
  void setDemixing(const Demixing& w);

  /// Source k becomes what source order[k] was.
  void reorder(const std::array<Index, kMostRoomChannels>& order);

  /// power += scale · |yₖ|², for each frame.
  void addPower(float* power, Index source, float scale) const;

  [[nodiscard]] Index frames() const { return outputs_.cols(); }
  [[nodiscard]] const Demixing& demixing() const { return w_; }

 private:
  double updatePair(Index a, Index b, const View<float>& weights, double noisePower);

  Demixing w_;
  Rows<float> outputs_;  // Rows 2k and 2k + 1 are the real and imaginary parts of source k.
};

}  // namespace lf

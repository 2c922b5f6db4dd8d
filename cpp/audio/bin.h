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

  /// The variance of each channel's own steady noise. At first there is none.
  void setNoise(const Variances& noise) { noise_ = noise; }
  [[nodiscard]] const Variances& noise() const { return noise_; }
  [[nodiscard]] double noiseIn(Index output) const {
    return noiseBetween(w_, output, output, noise_).real();
  }

  /// Improves rows a and b of W. Row k of `weights` is 1 / variance of output k in each frame.
  /// A `ridge` of white noise in the channels keeps W bounded, and `noiseShare` of the
  /// steady noise is allowed for.
  /// Returns the share of the outputs' power that changed from one to the other.
  double update(Index a, Index b, const Rows<float>& weights, double ridge, double noiseShare);

  /// Rotates the outputs, until the first `count` span the principal components.
  void findPrincipal(Index count);

  /// Changes W, and the outputs with it.
  void setDemixing(const Demixing& w);

  /// Source k becomes what source order[k] was.
  void reorder(const Order& order);

  /// Σ yₐ y_b* over the frames.
  [[nodiscard]] Complex sumOfProducts(Index a, Index b) const;

  [[nodiscard]] PairCovariance sumsOf(Index a, Index b) const;

  /// power += scale · |yₖ|², for each frame.
  void addPower(float* power, Index source, float scale) const;

  [[nodiscard]] Index frames() const { return outputs_.cols(); }
  [[nodiscard]] const Demixing& demixing() const { return w_; }
  /// Rows 2k and 2k + 1 are the real and imaginary parts of output k.
  [[nodiscard]] const Rows<float>& outputs() const { return outputs_; }

 private:
  void unmix(Index a, Index b, const PairUnmixing& pair);

  Demixing w_;
  Variances noise_{};
  Rows<float> outputs_;
};

}  // namespace lf

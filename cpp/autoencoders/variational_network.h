// The variational autoencoder's loss, the negative evidence lower bound (Kingma and Welling 2014):
//   [μ, log s] = encoder(x),   z = μ + s ε,   x̂ = decoder(z)
//   loss = ‖x − x̂‖² / 2σ² + d log(σ √2π) + Σ (μ² + s² − 1) / 2 − log s
#pragma once

#include "autoencoders/perceptron.h"

namespace lf {

template <class T>
struct VariationalNetwork {
  Perceptron<T> encoder;
  Perceptron<T> decoder;
  Rows<T> logNoise;  ///< log σ, 1 × 1

  [[nodiscard]] Index components() const { return decoder.inputs(); }

  template <class S>
  [[nodiscard]] VariationalNetwork<S> cast() const {
    return {encoder.template cast<S>(), decoder.template cast<S>(), logNoise.template cast<S>()};
  }

  /// Each row's loss, as the mean over as many consecutive rows of `draws` (ε) as there are for
  /// each. With one for each, `gradient` may ask for that of the losses' sum.
  Vector losses(const View<T>& x, const View<T>& draws,
                VariationalNetwork* gradient = nullptr) const;
};

/// s, from the encoder's output. A row far from all that it has seen must not overflow it.
double posteriorDeviation(double logDeviation);

}  // namespace lf

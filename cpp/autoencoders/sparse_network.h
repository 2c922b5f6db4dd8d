// The sparse autoencoder in training, and the gradient of Σ ½ ‖x − x̂‖² over a mini-batch:
//   h = top k of E x + c,   x̂ = Dᵀ h + b,   with rows of unit length in D.
#pragma once

#include "autoencoders/top_k.h"

namespace lf {

struct SparseNetwork {
  Rows<float> encoder;      ///< E, units × d
  Rows<float> encoderBias;  ///< c, 1 × units
  Rows<float> decoder;      ///< D, units × d
  Rows<float> decoderBias;  ///< b, 1 × d
  TopK rule;
};

/// One mini-batch, forward and back. Past the encoder only the units that fired cost anything.
class SparsePass {
 public:
  /// `x` must outlive it.
  SparsePass(const SparseNetwork& network, const Rows<float>& x);

  /// Of one row of E.
  void encoderGradient(Index unit, Row<float>& gradient) const;
  /// Of one row of D, which is `atom`, along its sphere.
  void decoderGradient(Index unit, const float* atom, Row<float>& gradient) const;
  [[nodiscard]] Rows<float> encoderBiasGradient() const;
  [[nodiscard]] Rows<float> decoderBiasGradient() const;

  Rows<float> residuals;     ///< x̂ − x
  Vector losses;             ///< Of each row.
  Codes<float> codesByUnit;  ///< hᵀ

 private:
  const Rows<float>* x_;
  Codes<float> slopesByUnit_;  // The loss's slope in each entry of hᵀ.
};

}  // namespace lf

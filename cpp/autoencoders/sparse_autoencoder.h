// A top-k sparse autoencoder (Gao and others 2024):  h = top k of E (x − b) + c,  x ≈ W h + b.
#pragma once

#include "autoencoders/top_k.h"
#include "autoencoders/training.h"

namespace lf {

struct SparseAutoencoder {
  Matrix loadings;  ///< W, d × units, with columns of unit length.
  Vector mean;
  Matrix encoder;  ///< E, units × d
  Vector encoderBias;
  TopK rule;

  /// Refuses missing and infinite entries.
  template <class T>
  [[nodiscard]] Codes<T> encode(const View<T>& x) const;

  /// The mean over rows of ½ ‖x − W h − b‖².
  template <class T>
  [[nodiscard]] double objective(const View<T>& x) const;
};

struct SparseAutoencoderOptions {
  std::optional<Index> nComponents;  ///< Four times the features, if not given.
  std::optional<Index> nonzeros;     ///< A tenth of the features, within 1 to 32, if not given.
  bool nonnegative = true;
  TrainingOptions training;
};

template <class T>
Fitted<SparseAutoencoder> fitSparseAutoencoder(Rows<T> x, const SparseAutoencoderOptions& options,
                                               const Observer<SparseAutoencoder>& observer);

}  // namespace lf

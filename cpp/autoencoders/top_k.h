// The sparse autoencoder's encoder: the largest few of E x + c (Makhzani and Frey 2014).
#pragma once

#include "sparse/codes.h"

namespace lf {

struct TopK {
  Index nonzeros = 1;
  bool nonnegative =
      true;  ///< Keeps the largest outputs above 0, or else the largest in magnitude.

  /// `weights` is E, units × d, and `bias` is c, 1 × units. Of equal outputs the first are kept.
  template <class T>
  [[nodiscard]] Codes<T> encode(const View<T>& x, const Rows<T>& weights,
                                const Rows<T>& bias) const;
};

}  // namespace lf

// One hidden layer of rectifiers, beside a direct linear path. With no hidden units it is affine.
//   a = [x, 1, max(0, [x, 1] U)],   y = a V
#pragma once

#include "runtime/types.h"

namespace lf {

template <class T>
struct Perceptron {
  Rows<T> hidden;  ///< U, (inputs + 1) × units. It may be empty.
  Rows<T> output;  ///< V, (inputs + 1 + units) × outputs

  [[nodiscard]] Index units() const { return hidden.cols(); }
  [[nodiscard]] Index inputs() const { return output.rows() - units() - 1; }

  template <class S>
  [[nodiscard]] Perceptron<S> cast() const {
    return {hidden.template cast<S>(), output.template cast<S>()};
  }

  struct Pass {
    Rows<T> activations;  ///< a
    Rows<T> y;
  };

  [[nodiscard]] Pass forward(const View<T>& x) const;

  /// The gradient of a loss in the weights, given its slopes in `pass.y`. Those in x go to
  /// `inputSlopes`, if it is given.
  [[nodiscard]] Perceptron backward(const Pass& pass, const Rows<T>& slopes,
                                    Rows<T>* inputSlopes = nullptr) const;

  /// Makes it the network of x′, where x = gain · x′ + shift. `shift` is 1 × inputs.
  void changeInput(T gain, const Rows<T>& shift);
};

}  // namespace lf

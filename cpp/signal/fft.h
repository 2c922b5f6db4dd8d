// The discrete Fourier transform of real signals. Eigen's is scalar, and takes four times as long.
#pragma once

#include <complex>

#include "runtime/types.h"

namespace lf {

/// Allocates nothing after it is made. Each thread needs its own copy.
class RealFft {
 public:
  /// A multiple of 16 from 32 up, with no prime factor above 5.
  explicit RealFft(Index length);

  /// X(k) = Σ x(t) exp(−2πi k t / length), for k from 0 to length / 2.
  void forward(std::complex<float>* spectrum, const float* signal);

  /// Gives `length` times the signal.
  void inverse(float* signal, const std::complex<float>* spectrum);

 private:
  /// Of the half-length complex signal in `from`, with `to` as scratch. Returns where the result
  /// is.
  float* transform(float* from, float* to) const;

  Index length_;
  // Each of these holds real parts, and `length_` further on the imaginary ones.
  std::vector<float> turns_;  // exp(−2πi k / length)
  std::vector<float> work_;   // Two signals, one after the other.
};

}  // namespace lf

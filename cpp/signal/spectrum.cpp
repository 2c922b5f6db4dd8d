#include "signal/spectrum.h"

#include <numbers>

#include "linalg/simd.h"
#include "runtime/error.h"

namespace lf {
namespace {

using simd::Doubles;

/// Sums the periodograms of windows, two at a time: one as the real part and one as the imaginary.
/// Its radix-2 transform serves all channels at once, in doubles, where fft.h's takes one in
/// floats.
class Periodograms {
 public:
  Periodograms(Index length, Index cols) : length_(length), cols_(cols), turns_(length, 2) {
    pair_.setZero(length, 2 * cols);
    sums_.setZero(length / 2 + 1, cols);
    for (Index i = 0; i < length; ++i) {
      const double angle =
          2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(length);
      turns_(i, 0) = std::cos(angle);
      turns_(i, 1) = std::sin(angle);
    }
  }

  void add(const Matrix& rows) {
    const Index part = count_++ % 2;
    for (Index j = 0; j < cols_; ++j) {
      double mean = 0;
      for (Index t = 0; t < length_; ++t) mean += rows(t, j);
      mean /= static_cast<double>(length_);
      for (Index t = 0; t < length_; ++t) {
        pair_(t, 2 * j + part) = (rows(t, j) - mean) * (1 - turns_(t, 0)) / 2;
      }
    }
    if (part == 1) flush();
  }

  Matrix density(double sampleRate) && {
    if (count_ % 2 == 1) flush();
    // A Hann window's squares add up to 3/8 of its length.
    const double scale =
        1 / (0.375 * static_cast<double>(length_) * sampleRate * static_cast<double>(count_));
    for (Index i = 0; i < sums_.size(); ++i) sums_(i) *= scale;
    return std::move(sums_);
  }

 private:
  /// Decimation in frequency, which leaves the bins in bit-reversed order.
  void transform() {
    for (Index half = length_ / 2, stride = 1; half > 0; half /= 2, stride *= 2) {
      for (Index t = 0; t < length_; t = (t + half + 1) & ~half) {
        const Index turn = (t & (half - 1)) * stride;
        const Doubles cosine = simd::splat(turns_(turn, 0));
        const Doubles sine{turns_(turn, 1), -turns_(turn, 1)};
        double* const upper = &pair_(t, 0);
        double* const lower = &pair_(t + half, 0);
        for (Index j = 0; j < 2 * cols_; j += 2) {
          const Doubles a = simd::load(upper + j);
          const Doubles b = simd::load(lower + j);
          const Doubles gap = a - b;
          simd::store(upper + j, a + b);
          simd::store(lower + j, cosine * gap + sine * Doubles{gap[1], gap[0]});
        }
      }
    }
  }

  // For z = a + i b, |Z(f)|² + |Z(−f)|² is the power of a and of b at both f and −f.
  void flush() {
    heartbeat();
    transform();
    for (Index t = 0; t < length_; ++t) {
      Index bin = 0;
      for (Index bit = 1; bit < length_; bit *= 2) bin = 2 * bin + ((t & bit) != 0 ? 1 : 0);
      for (Index j = 0; j < cols_; ++j) {
        sums_(std::min(bin, length_ - bin), j) +=
            square(pair_(t, 2 * j)) + square(pair_(t, 2 * j + 1));
      }
    }
    pair_.setZero(length_, 2 * cols_);
  }

  Index length_;
  Index cols_;
  Index count_ = 0;
  Matrix turns_;  // The cosine and sine of each multiple of 2π / length.
  Matrix pair_;
  Matrix sums_;
};

}  // namespace

PowerSpectrum powerSpectrum(const Tape& tape, const Sequences& sequences, double sampleRate,
                            double resolution) {
  Index longest = 0;
  for (const Range sequence : sequences) longest = std::max(longest, sequence.count);
  Index length = 4;
  requireRows(static_cast<double>(longest), length, "A spectrum");
  while (length <= longest / 2 && static_cast<double>(length) * resolution < sampleRate)
    length *= 2;
  Periodograms periodograms(length, tape.cols);
  for (const Range sequence : sequences) {
    for (Index first = sequence.first; first + length <= sequence.end(); first += length / 2) {
      periodograms.add(tape.read({first, length}));
    }
  }
  return {sampleRate / static_cast<double>(length), std::move(periodograms).density(sampleRate)};
}

}  // namespace lf

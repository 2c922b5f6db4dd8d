#include "audio/delays.h"

#include "audio/demixing.h"

namespace lf {
namespace {

constexpr double kHighestHertz = 4000;

}  // namespace

DelayEvidence::DelayEvidence(Index channels, const Stft& stft, double keep)
    : keep_(keep),
      sums_(Matrix::Zero(2 * channels - 1,
                         std::min(stft.bins(), std::lround(kHighestHertz / stft.binWidth())))),
      squares_(sums_),
      levels_(Vector::Zero(channels)) {}

void DelayEvidence::add(const Spectra& spectra) {
  constexpr double kNegligiblePhase = 0.02;  // Radians: a mismatch that no room is needed for.
  if (isSilent(spectra)) return;
  frames_ = keep_ * frames_ + 1;
  for (Index c = 0; c < levels_.size(); ++c) {
    levels_[c] *= keep_;
    for (Index f = 0; f < sums_.cols(); ++f) levels_[c] += std::norm(Complex(spectra(c, f)));
  }
  for (Index f = 0; f < sums_.cols(); ++f) {
    const double power = std::norm(Complex(spectra(0, f)));
    sums_(0, f) = keep_ * sums_(0, f) + power;
    squares_(0, f) = keep_ * squares_(0, f) + square(power);
  }
  for (Index c = 1; c < levels_.size(); ++c) {
    const double gain = std::sqrt(levels_[0] / (levels_[c] + 1e-200));
    for (Index f = 0; f < sums_.cols(); ++f) {
      const Complex first = spectra(0, f);
      const Complex other = gain * Complex(spectra(c, f));
      const double scale = 1 / (std::norm(first) + std::norm(other) + 1e-200);
      double u = 2 * std::imag(first * std::conj(other)) * scale;
      for (const Index row : {2 * c - 1, 2 * c}) {
        sums_(row, f) = keep_ * sums_(row, f) + u;
        squares_(row, f) = square(keep_) * squares_(row, f) + square(u) + square(kNegligiblePhase);
        u *= (std::norm(first) - std::norm(other)) * scale;
      }
    }
  }
}

double DelayEvidence::score() const {
  double best = 0;
  for (Index c = 1; c < sums_.rows(); ++c) {
    double total = 0;
    for (Index f = 0; f < sums_.cols(); ++f) {
      // Steady tones that coincide keep one phase difference with no room at all.
      const bool varies = frames_ * squares_(0, f) > 1.2 * square(sums_(0, f));
      total += varies ? square(sums_(c, f)) / (squares_(c, f) + 1e-200) : 1;
    }
    best = std::max(best, total / static_cast<double>(sums_.cols()));
  }
  return best;
}

}  // namespace lf

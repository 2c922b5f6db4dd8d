#include "audio/delays.h"

namespace lf {
namespace {

constexpr double kHighestHertz = 4000;

}  // namespace

DelayEvidence::DelayEvidence(Index channels, const Stft& stft, double keep)
    : keep_(keep),
      sums_(Matrix::Zero(channels - 1,
                         std::min(stft.bins(), std::lround(kHighestHertz / stft.binWidth())))),
      squares_(sums_) {}

void DelayEvidence::add(const Spectra& spectra) {
  constexpr double kNegligiblePhase = 0.02;  // Radians: a mismatch that no room is needed for.
  for (Index pair = 0; pair < sums_.rows(); ++pair) {
    for (Index f = 0; f < sums_.cols(); ++f) {
      const std::complex<double> first = spectra(0, f);
      const std::complex<double> other = spectra(pair + 1, f);
      const double u =
          2 * std::imag(first * std::conj(other)) / (std::norm(first) + std::norm(other) + 1e-200);
      sums_(pair, f) = keep_ * sums_(pair, f) + u;
      squares_(pair, f) = square(keep_) * squares_(pair, f) + square(u) + square(kNegligiblePhase);
    }
  }
}

double DelayEvidence::score() const {
  double best = 0;
  for (Index pair = 0; pair < sums_.rows(); ++pair) {
    const auto ratios = sums_.row(pair).array().square() / (squares_.row(pair).array() + 1e-200);
    best = std::max(best, ratios.mean());
  }
  return best;
}

}  // namespace lf

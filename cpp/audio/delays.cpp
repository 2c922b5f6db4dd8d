#include "audio/delays.h"

#include "audio/demixing.h"

namespace lf {
namespace {

constexpr double kHighestHertz = 4000;

}  // namespace

DelayEvidence::DelayEvidence(Index channels, const Stft& stft, double keep)
    : keep_(keep),
      sums_(Matrix::Zero(channels - 1,
                         std::min(stft.bins(), std::lround(kHighestHertz / stft.binWidth())))),
      squares_(sums_),
      powers_(Matrix::Zero(2, sums_.cols())),
      levels_(Vector::Zero(channels)) {}

void DelayEvidence::add(const Spectra& spectra) {
  constexpr double kNegligiblePhase = 0.02;  // Radians: a mismatch that no room is needed for.
  frames_ = keep_ * frames_ + 1;
  for (Index f = 0; f < sums_.cols(); ++f) {
    const double power = std::norm(Complex(spectra(0, f)));
    powers_(0, f) = keep_ * powers_(0, f) + power;
    powers_(1, f) = keep_ * powers_(1, f) + square(power);
  }
  for (Index c = 0; c < levels_.size(); ++c)
    levels_[c] =
        keep_ * levels_[c] + spectra.row(c).head(sums_.cols()).cast<Complex>().squaredNorm();
  for (Index pair = 0; pair < sums_.rows(); ++pair) {
    const double gain = std::sqrt(levels_[0] / (levels_[pair + 1] + 1e-200));
    for (Index f = 0; f < sums_.cols(); ++f) {
      const Complex first = spectra(0, f);
      const Complex other = gain * Complex(spectra(pair + 1, f));
      const double u =
          2 * std::imag(first * std::conj(other)) / (std::norm(first) + std::norm(other) + 1e-200);
      sums_(pair, f) = keep_ * sums_(pair, f) + u;
      squares_(pair, f) = square(keep_) * squares_(pair, f) + square(u) + square(kNegligiblePhase);
    }
  }
}

double DelayEvidence::score() const {
  // Steady tones that coincide keep one phase difference with no room at all, so they are left out.
  const auto varies = frames_ * powers_.row(1).array() > 1.2 * powers_.row(0).array().square();
  double best = 0;
  for (Index pair = 0; pair < sums_.rows(); ++pair) {
    const auto ratios = sums_.row(pair).array().square() / (squares_.row(pair).array() + 1e-200);
    best = std::max(best, varies.select(ratios, 1).mean());
  }
  return best;
}

}  // namespace lf

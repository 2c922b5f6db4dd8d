#include "audio/filter_design.h"

#include <numbers>

#include "audio/complexes.h"

namespace lf {
namespace {

Demixing adjoint(const Demixing& a) {
  Demixing result(a.cols(), a.rows());
  for (Index i = 0; i < a.size(); ++i) result(i % a.cols(), i / a.cols()) = std::conj(a.data()[i]);
  return result;
}

}  // namespace

FilterDesign::FilterDesign(Index channels, const Stft& stft, const Convolver& convolver)
    : channels_(channels),
      parts_(convolver.parts()),
      lookAhead_(convolver.lookAhead()),
      ideal_(Spectra::Zero(entries(), roundUp(stft.bins(), 4))),
      state_(ideal_),
      limited_(ideal_),
      pull_(ideal_),
      taper_(Row<float>::Zero(stft.length())),
      response_(stft.length()) {
  // Taps far from the present are learnt least well, and fade out.
  const Index taps = parts_ * convolver.block();
  for (Index i = 0; i < taps; ++i) {
    const double late =
        static_cast<double>(i - lookAhead_) / static_cast<double>(taps - lookAhead_);
    const double angle = std::numbers::pi / 2 * std::max(late - 0.5, 0.0) / (1 - 0.5);
    taper_[i] = static_cast<float>(std::cos(angle) / static_cast<double>(stft.length()));
  }
}

Index FilterDesign::rounds() { return static_cast<Index>(6.0); }

// G is Wiener's filter for the mean powers: s = y − E Y⁻¹ y, where Y is the outputs' covariance and
// E that of their noise and echoes. What this takes from their sum, they get back in equal shares.
void FilterDesign::aim(const RoomModel& model, Index band) {
  const Index n = channels_;
  for (Index f = model.bands()[band].first; f < model.bands()[band].end(); ++f) {
    const Bin& bin = model.bin(f);
    const Demixing mixing = mixingOf(bin.demixing());
    Demixing outputs(n, n);
    double total = 0;
    for (Index i = 0; i < n * n; ++i) {
      const auto [a, b] = std::pair(i / n, i % n);
      outputs(a, b) =
          b < a ? std::conj(outputs(b, a)) : bin.sumOfProducts(a, b) / model.framesWithSound();
      if (a == b) total += std::norm(mixing(0, a)) * outputs(a, a).real();
    }
    const Demixing covariance = times(times(mixing, outputs), adjoint(mixing));
    // Y⁻¹ W = W⁻ᴴ C⁻¹ would do, but for a source that the first channel does not have.
    Demixing w = bin.demixing();
    Demixing errors(n, n);
    for (Index i = 0; i < n * n; ++i) {
      const auto [a, b] = std::pair(i / n, i % n);
      const Complex gain = mixing(0, a) * std::conj(mixing(0, b));
      errors(a, b) = 1.0 * gain * noiseBetween(bin.demixing(), a, b, bin.noise()) +
                     0.01 * total * ((a == b ? 1 : 0) - 1 / static_cast<double>(n));
      w(a, b) *= mixing(0, a);
      outputs(a, b) =
          a != b ? errors(a, b)
                 : std::max((gain * outputs(a, a)).real(), 1.01 * errors(a, a).real()) + 1e-100;
    }
    const Demixing removed = times(times(errors, mixingOf(outputs)), w);

    Demixing damped = covariance;
    for (Index c = 0; c < n; ++c) {
      levels_[c] += (covariance(c, c).real() - levels_[c]) * (f == 0 ? 1 : 0.1);
      damped(c, c) += 0.03 * levels_[c] + 1e-100;
    }
    const Demixing pull = times(covariance, mixingOf(damped));
    for (Index c = 0; c < n; ++c) {
      Complex share;
      for (Index k = 0; k < n; ++k) share += removed(k, c) / static_cast<double>(n);
      for (Index k = 0; k < n; ++k) {
        const Index entry = k * n + c;
        ideal_(entry, f) = std::complex<float>(w(k, c) - removed(k, c) + share);
        state_(entry, f) += 0.4F * (ideal_(entry, f) - state_(entry, f));
        pull_(entry, f) = std::complex<float>(pull(k, c));
      }
    }
  }
}

Index FilterDesign::take(Index step, Stft& stft, Convolver& convolver) {
  if (step < rounds() * stepsInRound()) {
    const Index at = step % stepsInRound();
    if (at == 2 * freeEntries()) {
      moveTowardsIdeal();
    } else if (at % 2 == 0) {
      findTaps(at / 2, stft);
    } else {
      std::rotate(response_.data(), &response_[lookAhead_], response_.data() + response_.size());
      stft.forward(&limited_(at / 2, 0), response_.data());
    }
    return stft.length();
  }
  const Index rest = step - rounds() * stepsInRound();
  const auto [entry, part] = std::pair(rest / (1 + parts_), rest % (1 + parts_) - 1);
  if (part >= 0) {
    convolver.setPart(entry, part, &response_[part * convolver.block()]);
    return 2 * convolver.block();
  }
  for (Index f = 0; f < state_.cols() && entry >= freeEntries(); ++f) {
    state_(entry, f) = entry == freeEntries() ? 1 : 0;
    for (Index other = entry % channels_; other < entry; other += channels_)
      state_(entry, f) -= state_(other, f);
  }
  findTaps(entry, stft);
  return stft.length();
}

// The response is circular: what it takes from the future lies at its end.
void FilterDesign::findTaps(Index entry, Stft& stft) {
  float* taps = response_.data();
  const Index length = response_.size();
  stft.inverse(taps, &state_(entry, 0));
  std::rotate(taps, taps + length - lookAhead_, taps + length);
  for (Index i = 0; i < length; i += 4)
    simd::store(taps + i, simd::load(taps + i) * simd::load(&taper_[i]));
}

// With the state Z and its limited form H: Z ← H + (G − 2H + Z) C (C + R)⁻¹.
void FilterDesign::moveTowardsIdeal() {
  const Index n = channels_;
  for (Index row = 0; row < freeEntries(); row += n) {
    for (Index f = 0; f < state_.cols(); f += 4) {
      std::array<Complexes, kMostRoomChannels> gaps{};
      for (Index c = 0; c < n; ++c) {
        gaps[c] = Complexes::from(&ideal_(row + c, f))
                      .plus(Complexes::all(-2), Complexes::from(&limited_(row + c, f)))
                      .plus(Complexes::all(1), Complexes::from(&state_(row + c, f)));
      }
      for (Index c = 0; c < n; ++c) {
        Complexes next = Complexes::from(&limited_(row + c, f));
        for (Index j = 0; j < n; ++j)
          next = next.plus(gaps[j], Complexes::from(&pull_(j * n + c, f)));
        next.storeTo(&state_(row + c, f));
      }
    }
  }
}

}  // namespace lf

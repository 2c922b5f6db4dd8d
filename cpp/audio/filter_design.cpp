#include "audio/filter_design.h"

#include <numbers>

#include "audio/complexes.h"

namespace lf {
namespace {

constexpr double kDamping = 0.03;    // R, as a share of the channels' power.
constexpr float kRenewal = 0.7F;     // The rest of the state is kept, and gives a head start.
constexpr double kWideDelay = 3e-4;  // Seconds.

Demixing adjoint(const Demixing& a) {
  Demixing result(a.cols(), a.rows());
  for (Index i = 0; i < a.size(); ++i) result(i % a.cols(), i / a.cols()) = std::conj(a.data()[i]);
  return result;
}

/// The mean of y yᴴ.
Demixing outputCovariance(const Bin& bin, double frames) {
  const Index n = bin.demixing().rows();
  Demixing covariance(n, n);
  for (Index i = 0; i < n * n; ++i) {
    const auto [a, b] = std::pair(i / n, i % n);
    covariance(a, b) = b < a ? std::conj(covariance(b, a)) : bin.sumOfProducts(a, b) / frames;
  }
  return covariance;
}

/// Wiener's filter for the mean powers: s = y − E Y⁻¹ y, where Y is the outputs' covariance and E
/// that of their noise. What this takes from their sum, they get back in equal shares.
Demixing idealGains(const Bin& bin, const Demixing& mixing, const Demixing& outputs) {
  const Index n = mixing.rows();
  const double share = 1 / static_cast<double>(n);
  Demixing w = bin.demixing();
  Variances powers{};
  for (Index k = 0; k < n; ++k) {
    for (Index c = 0; c < n; ++c) w(k, c) *= mixing(0, k);
    powers[k] = std::norm(mixing(0, k)) * outputs(k, k).real();
  }
  Demixing errors(n, n);
  for (Index i = 0; i < n * n; ++i) errors.data()[i] = noiseBetween(w, i / n, i % n, bin.noise());
  Demixing all = errors;
  for (Index k = 0; k < n; ++k)
    all(k, k) = std::max(powers[k], 1.01 * errors(k, k).real()) + 1e-100;
  const Demixing removed = times(times(errors, mixingOf(all)), w);
  for (Index c = 0; c < n; ++c) {
    Complex sum;
    for (Index k = 0; k < n; ++k) sum += removed(k, c);
    for (Index k = 0; k < n; ++k) w(k, c) += share * sum - removed(k, c);
  }
  return w;
}

/// Telling apart two sources whose phases differ so little raises the noise by 1 / phase². Where
/// that drowns the sound, W is a guess, which may give both talkers to one output.
double doubtOf(double phase, double power, double noise) {
  const double clarity = std::min(square(phase), 1.0) * std::max(power - noise, 0.0);
  return square(noise) / (square(noise) + square(clarity / 6) + 1e-300);
}

/// Moves the gains that far towards equal shares of the first channel.
void shareEqually(Demixing& gains, double extent) {
  const Index n = gains.rows();
  for (Index i = 0; i < n * n; ++i)
    gains.data()[i] += extent * ((i % n == 0 ? 1 / static_cast<double>(n) : 0) - gains.data()[i]);
}

}  // namespace

FilterDesign::FilterDesign(Index channels, const Stft& stft, const Convolver& convolver)
    : channels_(channels),
      binWidth_(stft.binWidth()),
      parts_(convolver.parts()),
      lookAhead_(convolver.lookAhead()),
      ideal_(Spectra::Zero(entries(), roundUp(stft.bins(), 4))),
      state_(ideal_),
      limited_(ideal_),
      pull_(ideal_),
      taper_(Row<float>::Zero(stft.length())),
      response_(stft.length()),
      taps_(stft.length()) {
  // The latest taps are learnt least well, so the last half fades out.
  const Index last = parts_ * convolver.block() - lookAhead_;
  for (Index lag = -lookAhead_; lag < last; ++lag) {
    const double late = std::max(static_cast<double>(lag) / static_cast<double>(last) - 0.5, 0.0);
    taper_[(lag + stft.length()) % stft.length()] =
        static_cast<float>(std::cos(std::numbers::pi * late) / static_cast<double>(stft.length()));
  }
}

void FilterDesign::aim(const RoomModel& model, Index band, const Alignment& alignment) {
  // A lone talker has no neighbour to be told from.
  const double alone = alignment.emptiness() * std::max(0.0, 1 - 5 * model.noiseShare());
  const double delay = alignment.nearestDelays() + kWideDelay * alone;
  for (Index f = model.bands()[band].first; f < model.bands()[band].end(); ++f) {
    const Bin& bin = model.bin(f);
    const Demixing mixing = mixingOf(bin.demixing());
    const Demixing outputs = outputCovariance(bin, model.framesWithSound());
    const Demixing covariance = times(times(mixing, outputs), adjoint(mixing));
    Demixing damped = covariance;
    for (Index c = 0; c < channels_; ++c) {
      levels_[c] += (covariance(c, c).real() - levels_[c]) * (f == 0 ? 1 : 0.1);
      damped(c, c) += kDamping * levels_[c] + 1e-100;
    }
    const Demixing pull = times(covariance, mixingOf(damped));
    Demixing ideal = idealGains(bin, mixing, outputs);
    const double phase = 2 * std::numbers::pi * binWidth_ * static_cast<double>(f) * delay;
    shareEqually(ideal, doubtOf(phase, levels_[0], bin.noise()[0]));
    for (Index entry = 0; entry < entries(); ++entry) {
      ideal_(entry, f) = std::complex<float>(ideal.data()[entry]);
      pull_(entry, f) = std::complex<float>(pull.data()[entry]);
      state_(entry, f) += kRenewal * (ideal_(entry, f) - state_(entry, f));
    }
  }
}

Index FilterDesign::take(Index step, Stft& stft, Convolver& convolver) {
  if (step < kRounds * stepsInRound()) {
    const Index at = step % stepsInRound();
    if (at == 2 * freeEntries()) {
      moveTowardsIdeal();
    } else if (at % 2 == 0) {
      findTaps(at / 2, stft);
    } else {
      stft.forward(&limited_(at / 2, 0), response_.data());
    }
    return stft.length();
  }
  const Index rest = step - kRounds * stepsInRound();
  const auto [entry, part] = std::pair(rest / (1 + parts_), rest % (1 + parts_) - 1);
  if (part >= 0) {
    convolver.setPart(entry, part, &taps_[part * convolver.block()]);
    return 2 * convolver.block();
  }
  for (Index f = 0; f < state_.cols() && entry >= freeEntries(); ++f) {
    state_(entry, f) = entry == freeEntries() ? 1 : 0;
    for (Index other = entry % channels_; other < entry; other += channels_)
      state_(entry, f) -= state_(other, f);
  }
  findTaps(entry, stft);
  // The response is circular: what it takes from the future lies at its end.
  const float* end = response_.data() + response_.size();
  std::rotate_copy(end - response_.size(), end - lookAhead_, end, taps_.data());
  return stft.length();
}

void FilterDesign::findTaps(Index entry, Stft& stft) {
  float* taps = response_.data();
  const Index length = response_.size();
  stft.inverse(taps, &state_(entry, 0));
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

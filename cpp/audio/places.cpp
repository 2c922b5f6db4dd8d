#include "audio/places.h"

#include <algorithm>

#include "audio/alignment.h"
#include "signal/stft.h"

namespace lf {
namespace {

constexpr double kFrameSeconds = 0.032;
constexpr Index kLowestBin = 8;
constexpr Index kBins = 256;        // Up to about 8 kHz.
constexpr Index kLags = 8 * kBins;  // In one frame, so about 16 µs apart.
constexpr Index kLongestLag = kLags / 4;
constexpr Index kNoOnset = -kLags;
constexpr Index kSilence = 2 * kNoOnset;

/// Takes frames that overlap by half, in their order.
class OnsetFinder {
 public:
  explicit OnsetFinder(Index bins)
      : fft_(kLags), powers_(Rows<float>::Zero(2, bins)), phases_(1, kLags / 2 + 1), fits_(kLags) {}

  /// The lag between the outermost channels of a sound that begins in this frame, or `kNoOnset`.
  Index lagIn(const Spectra& spectra) {
    constexpr float kRise = 4;
    constexpr double kLeastScore = 6;  // In standard deviations of the fit of random phases.
    double rising = 0;
    phases_.setZero();
    for (Index f = kLowestBin; f < powers_.cols(); ++f) {
      const Complex first = spectra(0, f);
      const Complex last = spectra(spectra.rows() - 1, f);
      const auto power = static_cast<float>(std::norm(first) + std::norm(last));
      const float before = std::exchange(powers_(0, f), power);
      if (!(power > kRise * std::max(before, std::exchange(powers_(1, f), before)))) continue;
      const Complex cross = first * std::conj(last);
      phases_(0, f) = std::complex<float>(cross / std::sqrt(std::norm(cross) + 1e-300));
      ++rising;
    }
    const double least = kLeastScore * std::sqrt(rising / 2 + 1);
    if (rising <= least) return kNoOnset;
    fft_.inverse(fits_.data(), phases_.data());
    // A microphone may be wired in reverse.
    const auto fitOf = [&](Index lag) { return std::abs(fits_[(lag + kLags) % kLags]) / 2; };
    Index best = kNoOnset;
    float highest = 0;
    float second = 0;
    for (Index lag = -kLongestLag; lag <= kLongestLag; ++lag) {
      const float fit = fitOf(lag);
      if (fit <= second || fit < fitOf(lag - 1) || fit <= fitOf(lag + 1)) continue;
      second = std::min(fit, highest);
      if (fit > highest) std::tie(best, highest) = std::pair(lag, fit);
    }
    // With few frequencies, or unlike microphones, half a period more fits about as well.
    return highest > least && second < 0.75F * highest ? best : kNoOnset;
  }

 private:
  RealFft fft_;
  Rows<float> powers_;  // Of the last frame, and of the one before.
  Spectra phases_;
  Row<float> fits_;
};

Indices onsetLags(const Rows<float>& channels, const Stft& stft) {
  const Index hop = stft.length() / 2;
  Indices lags(channels.cols() / hop);
  forEachBlock({std::ssize(lags), 80}, [&](Range run) {
    Stft own = stft;
    OnsetFinder finder(std::min(kBins, stft.bins()));
    Spectra spectra(channels.rows(), stft.bins());
    for (Index t = run.first - 2; t < run.end(); ++t) {
      own.analyse(spectra, channels, t * hop);
      const Index lag = finder.lagIn(spectra);
      if (t >= run.first) lags[t] = isSilent(spectra) ? kSilence : lag;
    }
  });
  // A cut to or from digital silence clicks in all channels at once.
  Indices onsets;
  for (Index t = 3; t + 3 < std::ssize(lags); ++t) {
    if (lags[t] != kNoOnset && std::ranges::min(std::span(&lags[t - 3], 7)) != kSilence)
      onsets.push_back(lags[t]);
  }
  return onsets;
}

/// The peaks among the lags, highest first, and more than `reach` apart.
Indices placesOf(const Indices& lags, Index reach) {
  Indices votes(2 * kLongestLag + 3);
  for (const Index lag : lags) {
    for (Index i = 0; i < 3; ++i) ++votes[kLongestLag + lag + i];
  }
  Indices places;
  // Now and then an echo passes for an onset.
  while (std::ranges::max(votes) >= std::max<Index>(5, std::ssize(lags) / 20)) {
    const Index peak = std::ranges::max_element(votes) - votes.begin();
    for (Index i = 0; i < std::ssize(votes); ++i) votes[i] *= std::abs(i - peak) > reach ? 1 : 0;
    places.push_back(peak - kLongestLag - 1);
  }
  return places;
}

/// How many turns the two places take.
Index turnsOf(const Indices& lags, Index one, Index other) {
  Index turns = 0;
  Index speaker = kNoOnset;
  for (const Index lag : lags) {
    const Index place = std::abs(lag - one) <= 1 ? one : other;
    if (std::abs(lag - place) <= 1 && std::exchange(speaker, place) != place) ++turns;
  }
  return turns;
}

}  // namespace

Index countTalkers(const Rows<float>& channels, double sampleRate) {
  const Stft stft(kFrameSeconds, sampleRate);
  const Indices lags = onsetLags(channels, stft);
  const Indices places = placesOf(lags, std::lround(kDelayOfShift * kLags * stft.binWidth()));
  Indices talkers;
  for (const Index place : places) {
    const auto spread = static_cast<double>(std::ranges::max(places) - std::ranges::min(places));
    // One who goes there and back makes three turns, and the shorter a way, the oftener it is gone.
    const auto isAnother = [&](Index other) {
      const double way = static_cast<double>(std::abs(place - other)) / spread;
      const double least = std::max(4.0, 0.45 / (way * way * way));
      return static_cast<double>(turnsOf(lags, place, other)) >= least;
    };
    if (std::ranges::all_of(talkers, isAnother)) talkers.push_back(place);
  }
  return std::ssize(talkers);
}

}  // namespace lf

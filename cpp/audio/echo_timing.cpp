// Frames of two seconds are correlated with all frequencies at one level (the phase transform of
// Knapp and Carter, 1976). The delay moves along a line through them, which is found by trial.
#include "audio/echo_timing.h"

#include <numbers>

#include "linalg/simd.h"
#include "signal/stft.h"

namespace lf {
namespace {

constexpr double kMostDrift = 500e-6;

/// Two sounds that are cut off together would correlate there.
void fadeEnds(Rows<float>& signal, Index count) {
  for (Index i = 0; i < count; ++i) {
    const float share = static_cast<float>(i) / static_cast<float>(count);
    const float gain = share * share * (3 - 2 * share);
    signal(0, i) *= gain;
    signal(0, signal.size() - 1 - i) *= gain;
  }
}

/// Entry b is of the frame whose centre is b half frames in. A lag of 0 is in its middle.
std::vector<Rows<float>> correlateFrames(Stft& stft, const Rows<float>& heard,
                                         const Rows<float>& played, Index offset) {
  const Index hop = stft.length() / 2;
  std::vector<Rows<float>> correlations(divideRoundingUp(heard.size(), hop) + 1);
  Spectra y(1, stft.bins());
  Spectra x(1, stft.bins());
  Index start = -hop;
  for (Rows<float>& correlation : correlations) {
    stft.analyse(y, heard, start);
    stft.analyse(x, played, start + offset);
    for (Index f = 0; f < stft.bins(); ++f) {
      // The floors keep out the frequencies at which either has next to nothing.
      const float level = std::sqrt((std::norm(y(0, f)) + 1e-6F) * (std::norm(x(0, f)) + 1e-4F));
      y(0, f) *= std::conj(x(0, f)) * ((f % 2 == 0 ? 1.0F : -1.0F) / level);
    }
    correlation = Rows<float>::Zero(1, stft.length());
    stft.synthesize(correlation, y, 0);
    start += hop;
  }
  return correlations;
}

/// Adds the lags within a quarter of a frame of 0, or of where the delay has drifted by frame b.
void addLags(std::vector<float>& sum, const std::vector<Rows<float>>& correlations, Index b,
             double drift) {
  const Index hop = std::ssize(sum);
  const auto moved = static_cast<Index>(std::round(drift * static_cast<double>(b * hop)));
  simd::addScaled(sum.data(), 1.0F, &correlations[b](0, hop / 2 + moved), hop);
}

struct Peak {
  Index lag = 1;
  float height = 0;
  float score = 0;
};

Peak peakOf(const std::vector<float>& sum) {
  const Index count = std::ssize(sum);
  Peak peak;
  for (Index i = 1; i + 1 < count; ++i) {
    if (std::abs(sum[i]) > peak.height) peak = {i, std::abs(sum[i])};
  }
  const float squares = simd::dot(sum.data(), sum.data(), count) + 1e-30F;
  peak.score = peak.height / std::sqrt(squares / static_cast<float>(count));
  return peak;
}

/// Looks for first or last frames that surely have their peak elsewhere than at `lag`. Gives the
/// place, in hops, where they meet the others, or 0.
double findLeap(const std::vector<Rows<float>>& correlations, double drift, Index lag) {
  const Index frames = std::ssize(correlations);
  double leap = 0;
  float most = 0;
  for (const bool isLate : {false, true}) {
    std::vector<float> sum(correlations[0].size() / 2);
    for (Index taken = 1; taken < frames; ++taken) {
      addLags(sum, correlations, isLate ? frames - taken : taken - 1, drift);
      const Peak peak = peakOf(sum);
      const float own =
          std::max({std::abs(sum[lag - 1]), std::abs(sum[lag]), std::abs(sum[lag + 1])});
      const float excess = peak.height - 2 * own;
      const Index after = isLate ? frames - taken : taken;
      if (excess <= most || peak.score < kSureScore || after < 2 || after > frames - 3) continue;
      most = excess;
      leap = static_cast<double>(after) - 0.5;
    }
  }
  return leap;
}

}  // namespace

TimingMatch findTiming(Rows<float> heard, const Rows<float>& played, double sampleRate,
                       double offset) {
  fadeEnds(heard, static_cast<Index>(0.03 * sampleRate));
  Stft stft(2.048, sampleRate);
  const auto shift = static_cast<Index>(offset * sampleRate);
  const std::vector<Rows<float>> correlations = correlateFrames(stft, heard, played, shift);

  // Each trial moves the delay one sample further over the whole stretch: 0, 1, −1, 2…
  const Index hop = stft.length() / 2;
  const auto length = static_cast<double>(heard.size());
  Timing timing{offset, 0};
  Peak best;
  for (Index trial = 0; trial <= 2 * static_cast<Index>(kMostDrift * length); ++trial) {
    const Index steps = trial % 2 == 0 ? -trial / 2 : (trial + 1) / 2;
    const double drift = static_cast<double>(steps) / length;
    std::vector<float> sum(hop);
    for (Index b = 0; b < std::ssize(correlations); ++b) addLags(sum, correlations, b, drift);
    const Peak peak = peakOf(sum);
    if (peak.height <= best.height) continue;
    best = peak;
    const float before = sum[peak.lag - 1];
    const float after = sum[peak.lag + 1];
    const double vertex = (before - after) / (2 * (before - 2 * sum[peak.lag] + after) + 1e-30);
    const Index whole = shift + hop / 2 - peak.lag;
    timing = {(static_cast<double>(whole) - std::clamp(vertex, -0.5, 0.5)) / sampleRate, drift};
  }
  const double leap = findLeap(correlations, timing.drift, best.lag);
  return {timing, best.score, leap * static_cast<double>(hop) / sampleRate};
}

Rows<float> decimated(const Rows<float>& signal, Index factor) {
  const Index reach = 4 * factor;
  Rows<float> kernel(1, 2 * reach);
  for (Index i = -reach; i < reach; ++i) {
    const double phase = std::numbers::pi * static_cast<double>(i) / static_cast<double>(factor);
    const double sinc = i == 0 ? 1 : std::sin(phase) / phase;
    kernel(0, reach + i) =
        static_cast<float>(sinc * square(std::cos(phase / 8)) / static_cast<double>(factor));
  }
  Rows<float> result(1, signal.size() / factor);
  for (Index i = 0; i < result.size(); ++i) {
    const Index start = i * factor - reach;
    const Index first = std::max<Index>(start, 0);
    const Index end = std::min(start + 2 * reach, signal.size());
    result(0, i) = simd::dot(&kernel(0, first - start), &signal(0, first), end - first);
  }
  return result;
}

}  // namespace lf

#include "audio/echo_loudspeaker.h"

#include <algorithm>

#include "linalg/simd.h"

namespace lf {
namespace {

/// The fall in χ² that a further piece must bring.
constexpr double kPiecePenalty = 50;
/// Above zero, so that a muted stretch can still be measured.
constexpr double kLeastVolume = 1e-3;

/// A weighted straight line through points (t, g).
struct Line {
  double w = 1e-9;
  double t = 0;
  double tt = 0;
  double g = 0;
  double tg = 0;

  void add(double weight, double time, double value) {
    w += weight;
    t += weight * time;
    tt += weight * time * time;
    g += weight * value;
    tg += weight * time * value;
  }

  [[nodiscard]] double covariance() const { return tg - t * g / w; }
  /// Shrunk, so that a few points cannot make it steep.
  [[nodiscard]] double slope() const { return covariance() / (tt - t * t / w + w + 400); }
  [[nodiscard]] double at(double time) const { return g / w + slope() * (time - t / w); }
  /// The weighted squares that it explains.
  [[nodiscard]] double explained() const { return g * g / w + slope() * covariance(); }
};

/// The best way to cut the frames before some end, by its last piece.
struct Cut {
  double worth = 0;
  Index first = 0;
  Line line;
};

}  // namespace

Rows<float> Loudspeaker::drive(const Rows<float>& played, double sampleRate, Timing timing,
                               const Curve& through) const {
  constexpr Index kBlock = 32;  // Samples that share a volume.
  Rows<float> driven = Rows<float>::Zero(1, played.size());
  const float* from = played.data();
  float* to = driven.data();
  const auto [linear, even, a, b, c, d] = through;
  const simd::Floats zero = simd::constant(0.0F);
  const auto bendAt = [&](float knee, float weight) {
    return [zero, knees = simd::constant(knee), weights = simd::splat(weight)](simd::Floats size) {
      return weights * square(simd::max(size - knees, zero));
    };
  };
  // The knees are shares of the played sound's peak.
  const std::array bends{bendAt(0.04F, a), bendAt(0.14F, b), bendAt(0.3F, c), bendAt(0.55F, d)};
  const auto last = static_cast<double>(volumes.size() - 2);
  for (Index first = 0; first + kBlock <= played.size(); first += kBlock) {
    const double heard = timing.heardAt(static_cast<double>(first) / sampleRate);
    const double place = std::clamp(heard / hopSeconds + 1, 0.0, last);
    const auto t = static_cast<Index>(place);
    const auto volume = static_cast<float>(volumes[t] + (place - static_cast<double>(t)) *
                                                            (volumes[t + 1] - volumes[t]));
    for (Index i = first; i < first + kBlock; i += 4) {
      const simd::Floats x = volume * simd::load(from + i);
      const simd::Floats size = simd::max(x, -x);
      const simd::Floats bend = bends[0](size) + bends[1](size) + bends[2](size) + bends[3](size);
      simd::store(to + i, x * (linear + even * x) + (x < zero ? -bend : bend));
    }
  }
  return driven;
}

// Optimal partitioning (Jackson and others, 2005).
double Loudspeaker::updateVolumes(const std::vector<VolumeEvidence>& evidence, double doubt) {
  const Index frames = std::ssize(volumes);
  std::vector<double> weights(frames);
  std::vector<double> measured(frames);
  std::vector<Cut> cuts(frames + 1);
  for (Index end = 1; end <= frames; ++end) {
    const auto [cross, power] = evidence[end - 1];
    weights[end - 1] = power / (1 + power * square(doubt)) / square(volumes[end - 1]);
    measured[end - 1] = volumes[end - 1] * cross / (power + 1e-30);
    cuts[end].worth = -kInfinity;
    Line line;
    for (Index first = end - 1; first >= 0; --first) {
      line.add(weights[first], static_cast<double>(first - end), measured[first]);
      const double worth = cuts[first].worth + line.explained() - kPiecePenalty;
      if (worth > cuts[end].worth) cuts[end] = {worth, first, line};
    }
  }
  double change = 0;
  for (Index end = frames; end > 0; end = cuts[end].first) {
    for (Index t = cuts[end].first; t < end; ++t) {
      const double volume = std::max(cuts[end].line.at(static_cast<double>(t - end)), kLeastVolume);
      change += evidence[t].power * square(volume / volumes[t] - 1);
      volumes[t] = volume;
    }
  }
  return change;
}

}  // namespace lf

#include "audio/talkers.h"

#include "linalg/simd.h"

namespace lf {
namespace {

constexpr Index kFrequencies = 512;
constexpr double kHighestHertz = 4000;
constexpr double kClosenessOfStrangers = 1.3;  // A talker who took a step has 1.5 or more.

Demixing withUnitColumns(Demixing a) {
  for (Index k = 0; k < a.cols(); ++k) {
    double norm = 1e-300;
    for (Index c = 0; c < a.rows(); ++c) norm += std::norm(a(c, k));
    for (Index c = 0; c < a.rows(); ++c) a(c, k) /= std::sqrt(norm);
  }
  return a;
}

/// How surely each output is a talker. In a stretch where one is silent, an output holds only the
/// others' echoes, 10 dB down or more.
std::array<double, kMostRoomChannels> presenceIn(const Rows<float>& sources) {
  std::array<double, kMostRoomChannels> powers{};
  for (Index k = 0; k < sources.rows(); ++k)
    powers[k] = simd::dot(&sources(k, 0), &sources(k, 0), sources.cols());
  const double loudest = std::ranges::max(powers) + 1e-300;
  for (double& power : powers) power = std::min(1.0, square(5 * power / loudest));
  return powers;
}

}  // namespace

// The logarithm lets a talker who has not moved, and so matches in every detail, outweigh another
// who has walked past them.
Order Talkers::follow(const RoomModel& model, const Rows<float>& sources) {
  const Index n = sources.rows();
  const auto presence = presenceIn(sources);
  std::vector<Demixing> places;
  for (Index i = 0; i < kFrequencies; ++i) {
    const Index f = model.binAt(kHighestHertz / kFrequencies * static_cast<double>(i));
    places.push_back(withUnitColumns(mixingOf(model.bin(f).demixing())));
  }
  if (places_.empty()) places_ = places;

  Scores scores = Scores::Zero();
  for (Index at = 0; at < n * n; ++at) {
    const auto [j, k] = std::pair(at / n, at % n);
    double closeness = 0;
    for (Index i = 0; i < kFrequencies; ++i) {
      Complex cosine;
      for (Index c = 0; c < model.channels(); ++c)
        cosine += places[i](c, j) * std::conj(places_[i](c, k));
      closeness -= std::log(1.02 - std::norm(cosine)) / kFrequencies;
    }
    // Against a bar, so that a newcomer takes the output that is free.
    scores(j, k) = presence[j] * certainty_[k] * (closeness - kClosenessOfStrangers);
  }
  const Order order = bestOrder(scores, n);
  for (Index k = 0; k < n; ++k) {
    if (presence[order[k]] < std::min(certainty_[k], 0.5)) continue;
    certainty_[k] = presence[order[k]];
    for (Index i = 0; i < kFrequencies; ++i) {
      for (Index c = 0; c < model.channels(); ++c) places_[i](c, k) = places[i](c, order[k]);
    }
  }
  return order;
}

}  // namespace lf

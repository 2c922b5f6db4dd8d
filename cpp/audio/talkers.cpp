#include "audio/talkers.h"

#include "audio/alignment.h"
#include "linalg/simd.h"

namespace lf {
namespace {

constexpr Index kFrequencies = 512;
constexpr double kHighestHertz = 4000;
constexpr double kClosenessOfStrangers = 1.3;
constexpr double kMeritOfDirection = 0.5;

Index binOf(const RoomModel& model, Index frequency) {
  return model.binAt(kHighestHertz / kFrequencies * static_cast<double>(frequency));
}

Demixing withUnitColumns(Demixing a) {
  for (Index k = 0; k < a.cols(); ++k) {
    double norm = 1e-300;
    for (Index c = 0; c < a.rows(); ++c) norm += std::norm(a(c, k));
    for (Index c = 0; c < a.rows(); ++c) a(c, k) /= std::sqrt(norm);
  }
  return a;
}

}  // namespace

Presence presenceIn(const Rows<float>& outputs) {
  Presence powers{};
  for (Index k = 0; k < outputs.rows(); ++k)
    powers[k] = simd::dot(&outputs(k, 0), &outputs(k, 0), outputs.cols());
  const double loudest = std::ranges::max(powers) + 1e-300;
  for (double& power : powers) power = std::min(1.0, square(5 * power / loudest));
  return powers;
}

Talkers::Talkers(Index channels)
    : seen_(kFrequencies, Demixing::Zero(channels, channels)), places_(seen_) {}

// Closeness is the mean of −log sin² of the angle between two places. The logarithm lets a talker
// who has not moved, and so matches in every detail, outweigh another who has walked past them.
Order Talkers::recognize(const RoomModel& model, const Scores& delays, const Presence& presence) {
  constexpr Index kPerLogarithm = 64;
  for (Index i = 0; i < kFrequencies; ++i) {
    const Index f = binOf(model, i);
    seen_[i] = withUnitColumns(mixingOf(model.bin(f).demixing()));
  }
  seenDelays_ = delays;
  const Index n = model.sources();
  Scores scores = Scores::Zero();
  for (Index at = 0; at < n * n; ++at) {
    const auto [j, k] = std::pair(at / n, at % n);
    double closeness = 0;
    double product = 1;
    for (Index i = 0; i < kFrequencies; ++i) {
      Complex cosine;
      for (Index c = 0; c < model.channels(); ++c)
        cosine += seen_[i](c, j) * std::conj(places_[i](c, k));
      product *= 1.02 - std::norm(cosine);
      if ((i + 1) % kPerLogarithm == 0) closeness -= std::log(std::exchange(product, 1));
    }
    // A step changes the echoes more than it does the direct path.
    const double apart = (delays.row(j) - delays_.row(k)).norm() / std::sqrt(model.channels() - 1);
    closeness = closeness / kFrequencies + (apart < kDelayOfShift ? kMeritOfDirection : 0);
    // Against a bar, so that a newcomer takes the output that is free.
    scores(j, k) = presence[j] * certainty_[k] * (closeness - kClosenessOfStrangers);
  }
  return bestOrder(scores, n);
}

// Sound from a known place lies along it. Magnitudes times frequency weigh all of a voice alike.
bool Talkers::hearsStranger(const RoomModel& model, const Spectra& spectra) {
  constexpr double kRenewal = 0.1;  // The usual is that of about a second.
  Presence along{};
  double all = 1e-300;
  for (Index i = 0; i < kFrequencies; ++i) {
    const Index f = binOf(model, i);
    double power = 1e-300;
    for (Index c = 0; c < model.channels(); ++c) power += std::norm(spectra(c, f));
    const double weight = std::sqrt(power) * static_cast<double>(i);
    all += weight;
    for (Index k = 0; k < model.sources(); ++k) {
      Complex product;
      for (Index c = 0; c < model.channels(); ++c)
        product += Complex(spectra(c, f)) * std::conj(seen_[i](c, k));
      along[k] += weight * std::norm(product) / power;
    }
  }
  const double astray = all - std::ranges::max(along);
  // A known talker who gets louder raises only the amount, and a pause only the share.
  const bool isStranger =
      astray > 2 * usuallyAstray_ && astray / all > 3 * usuallyAstray_ / usually_;
  usuallyAstray_ += kRenewal * (astray - usuallyAstray_);
  usually_ += kRenewal * (all - usually_);
  return isStranger;
}

void Talkers::remember(const Order& order, const Presence& presence) {
  const Index channels = seen_[0].rows();
  for (Index k = 0; k < channels; ++k) {
    if (presence[order[k]] < std::min(certainty_[k], 0.5)) continue;
    certainty_[k] = presence[order[k]];
    delays_.row(k) = seenDelays_.row(order[k]);
    for (Index i = 0; i < kFrequencies; ++i) {
      for (Index c = 0; c < channels; ++c) places_[i](c, k) = seen_[i](c, order[k]);
    }
  }
}

}  // namespace lf

#include "audio/live_instantaneous.h"

namespace lf {
namespace {

constexpr double kRememberedSeconds = 2.5;
constexpr double kFadeSeconds = 0.7;
constexpr Index kBlocksPerUpdate = 4;
constexpr double kSensorNoise = 1e-8;  // Of each block's power.

}  // namespace

LiveInstantaneous::LiveInstantaneous(Index channels, double blockSeconds)
    : w_(Demixing::Identity(channels, channels)),
      blocks_(roundUp(std::lround(kRememberedSeconds / blockSeconds), kBlocksPerUpdate)),
      keep_(std::exp(-blockSeconds / kFadeSeconds)) {}

void LiveInstantaneous::add(const ChannelMatrix& covariance) {
  newest_ = (newest_ + 1) % std::ssize(blocks_);
  count_ = std::min(count_ + 1, std::ssize(blocks_));
  blocks_[newest_] = covariance;
  blocks_[newest_].diagonal().array() += kSensorNoise * covariance.trace();
  if (newest_ % kBlocksPerUpdate != 0) return;
  for (Index a = 0; a < w_.rows(); ++a) {
    for (Index b = a + 1; b < w_.rows(); ++b) updatePair(a, b);
  }
  for (auto row : w_.rowwise()) row /= std::sqrt(row.real().squaredNorm());
}

void LiveInstantaneous::updatePair(Index a, Index b) {
  Eigen::Vector4d first = Eigen::Vector4d::Zero();
  Eigen::Vector4d second = first;
  for (Index c = 0; c < w_.cols(); ++c)
    std::tie(first[c], second[c]) = std::pair(w_(a, c).real(), w_(b, c).real());

  Eigen::Vector3d forFirst = Eigen::Vector3d::Zero();
  Eigen::Vector3d forSecond = forFirst;
  double weight = 1;
  for (Index age = 0, at = newest_; age < count_; ++age, weight *= keep_) {
    const ChannelMatrix& block = blocks_[at];
    const Eigen::Vector4d image = block * first;
    const Eigen::Vector3d entries{first.dot(image), second.dot(block * second), second.dot(image)};
    forFirst += weight / entries[0] * entries;
    forSecond += weight / entries[1] * entries;
    at = (at == 0 ? std::ssize(blocks_) : at) - 1;
  }
  const PairUnmixing pair = bestPairUnmixing({forFirst[0], forFirst[1], forFirst[2]},
                                             {forSecond[0], forSecond[1], forSecond[2]});
  unmixPair(w_, a, b, pair);
}

}  // namespace lf

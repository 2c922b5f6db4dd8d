// Following an instantaneous mixture as it changes. Each source is taken to be Gaussian with a
// variance that changes from one short block to the next (Pham and Cardoso 2001), so only the
// blocks' covariances are kept.
#pragma once

#include "audio/demixing.h"

namespace lf {

using ChannelMatrix = Eigen::Matrix<double, kMostRoomChannels, kMostRoomChannels, Eigen::RowMajor>;

/// Only the constructor allocates.
class LiveInstantaneous {
 public:
  LiveInstantaneous(Index channels, double blockSeconds);

  /// Learns from one more block, given its Σ x xᵀ.
  void add(const ChannelMatrix& covariance);

  [[nodiscard]] const Demixing& demixing() const { return w_; }

 private:
  void updatePair(Index a, Index b);

  Demixing w_;
  std::vector<ChannelMatrix> blocks_;  // A ring.
  Index newest_ = 0;
  Index count_ = 0;
  double keep_;
};

}  // namespace lf

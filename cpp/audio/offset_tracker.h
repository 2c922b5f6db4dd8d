// The steady offset that a microphone adds to a live stream. Unmixing would amplify it.
#pragma once

#include "runtime/types.h"

namespace lf {

/// A mean of recent blocks' means in which quiet blocks count most, so that neither a click nor a
/// deep voice moves it.
class OffsetTracker {
 public:
  explicit OffsetTracker(double blockSeconds) : keep_(std::exp(-blockSeconds / 2)) {}

  /// Takes a block's mean in each channel, and the power of its steps.
  void add(const Eigen::Array4d& mean, double power);

  /// 0 for a channel whose sound alone could have given its mean.
  [[nodiscard]] Eigen::Array4d offsets() const;

 private:
  double keep_;
  double blocks_ = 0;
  double level_ = 0;
  double weight_ = 0;
  Eigen::Array4d mean_ = Eigen::Array4d::Zero();
  Eigen::Array4d squaredErrors_ = Eigen::Array4d::Zero();  // Σ (weight · error)²
};

}  // namespace lf

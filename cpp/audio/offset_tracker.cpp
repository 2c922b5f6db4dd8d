#include "audio/offset_tracker.h"

namespace lf {

void OffsetTracker::add(const Eigen::Array4d& mean, double power) {
  if (power == 0) return;  // Digital silence comes from no microphone.
  if (blocks_ == 0) mean_ = mean;
  blocks_ = keep_ * blocks_ + 1;
  level_ += (power - level_) / blocks_;
  const double weight = 1 / (power + 0.01 * level_);
  weight_ = keep_ * weight_ + weight;
  const Eigen::Array4d error = mean - mean_;
  mean_ += weight / weight_ * error;
  squaredErrors_ = square(keep_) * squaredErrors_ + square(weight) * error * (mean - mean_);
}

Eigen::Array4d OffsetTracker::offsets() const {
  constexpr double kStandardErrors = 5;
  if (blocks_ < 8) return Eigen::Array4d::Zero();
  return ((weight_ * mean_).square() > square(kStandardErrors) * squaredErrors_).select(mean_, 0);
}

}  // namespace lf

// Separating a stream as it arrives. The output does not depend on how the stream is cut up.
#pragma once

#include "audio/input_monitor.h"
#include "audio/live_check.h"
#include "audio/live_room.h"
#include "audio/offset_tracker.h"

namespace lf {

struct LiveOptions {
  Index channels = 2;
  double sampleRate = 0;
  Mixing mixing = Mixing::kAuto;
};

/// Only the constructor allocates.
class LiveSeparator {
 public:
  explicit LiveSeparator(const LiveOptions& options);

  /// In samples.
  [[nodiscard]] Index latency() const { return room_ ? room_->latency() : 0; }

  /// Replaces the first `count` columns of `samples` (channels × time) with the sources.
  void process(Rows<float>& samples, Index count);

  [[nodiscard]] InputState inputState() const;

  /// The kind of mixing that is being undone.
  [[nodiscard]] Mixing mixing() const;

 private:
  void listen(const Rows<float>& samples, Range columns);
  void removeOffsets(Rows<float>& samples, Range columns) const;
  void applyGains(Rows<float>& samples, Range columns) const;
  void finishBlock();

  /// How far through the block the sample is that lies this far into the columns at hand.
  [[nodiscard]] double fadeAt(Index sample) const {
    return static_cast<double>(filled_ + sample + 1) / static_cast<double>(blockLength_);
  }

  Mixing wanted_;
  Index blockLength_;
  InputMonitor monitor_;
  LiveCheck check_;
  OffsetTracker tracker_;
  LiveInstantaneous instantaneous_;
  std::optional<LiveRoom> room_;

  Index filled_ = 0;
  ChannelMatrix covariance_ = ChannelMatrix::Zero();
  Eigen::Vector4d sum_ = Eigen::Vector4d::Zero();
  std::optional<Eigen::Vector4d> lastSample_;
  bool started_ = false;
  Demixing gains_;                                   // They fade in over the block,
  Demixing lastGains_;                               // from these, so that nothing clicks.
  Eigen::Array4d offsets_ = Eigen::Array4d::Zero();  // So do these.
  Eigen::Array4d lastOffsets_ = offsets_;
};

}  // namespace lf

#include "audio/live.h"

namespace lf {
namespace {

constexpr double kBlockSeconds = 0.008;
/// The room's refitting is cut finer than a block, to fit within one render quantum.
constexpr Index kTicksPerBlock = 4;

}  // namespace

LiveSeparator::LiveSeparator(const LiveOptions& options)
    : wanted_(options.mixing),
      blockLength_(kTicksPerBlock *
                   std::lround(options.sampleRate * kBlockSeconds / kTicksPerBlock)),
      monitor_(options.channels, kBlockSeconds),
      check_(options.channels, options.sampleRate, wanted_ == Mixing::kAuto),
      tracker_(kBlockSeconds),
      instantaneous_(options.channels, kBlockSeconds),
      gains_(Demixing::Identity(options.channels, options.channels)),
      lastGains_(gains_) {
  if (wanted_ != Mixing::kInstantaneous) room_.emplace(options.channels, options.sampleRate);
}

Mixing LiveSeparator::mixing() const {
  if (wanted_ != Mixing::kAuto) return wanted_;
  return check_.hearsDelays() ? Mixing::kRoom : Mixing::kInstantaneous;
}

InputState LiveSeparator::inputState() const {
  return monitor_.state() == InputState::kUsable ? check_.state() : monitor_.state();
}

void LiveSeparator::process(Rows<float>& samples, Index count) {
  const Index tick = blockLength_ / kTicksPerBlock;
  for (Index at = 0; at < count;) {
    const Range columns{at, std::min(count - at, tick - filled_ % tick)};
    listen(samples, columns);
    check_.take(samples, columns);
    removeOffsets(samples, columns);
    if (room_) {
      const bool separates = mixing() == Mixing::kRoom && inputState() == InputState::kUsable;
      room_->exchange(samples, columns, separates, gains_);
    } else {
      applyGains(samples, columns);
    }
    at += columns.count;
    filled_ += columns.count;
    if (filled_ % tick != 0) continue;
    if (filled_ == blockLength_) finishBlock();
    check_.judge(monitor_.state() != InputState::kUsable);
    if (room_) room_->work(kBlockSeconds / kTicksPerBlock, mixing() == Mixing::kRoom);
  }
}

// Differences of samples are mixed by the same matrix, and are free of offsets and rumble.
void LiveSeparator::listen(const Rows<float>& samples, Range columns) {
  Eigen::Vector4d sample = Eigen::Vector4d::Zero();
  for (Index t = columns.first; t < columns.end(); ++t) {
    for (Index c = 0; c < samples.rows(); ++c) sample[c] = samples(c, t);
    const Eigen::Vector4d step = sample - lastSample_.value_or(sample);
    lastSample_ = sample;
    sum_ += sample;
    covariance_.noalias() += step * step.transpose();
  }
}

void LiveSeparator::removeOffsets(Rows<float>& samples, Range columns) const {
  for (Index c = 0; c < samples.rows(); ++c) {
    const double change = offsets_[c] - lastOffsets_[c];
    if (offsets_[c] == 0 && change == 0) continue;
    for (Index i = 0; i < columns.count; ++i)
      samples(c, columns.first + i) -= static_cast<float>(lastOffsets_[c] + fadeAt(i) * change);
  }
}

void LiveSeparator::applyGains(Rows<float>& samples, Range columns) const {
  const Index n = samples.rows();
  for (Index t = columns.first; t < columns.end(); ++t) {
    const double fade = fadeAt(t - columns.first);
    std::array<double, kMostRoomChannels> sources{};
    for (Index i = 0; i < n * n; ++i) {
      const double last = lastGains_.data()[i].real();
      sources[i / n] += (last + fade * (gains_.data()[i].real() - last)) * samples(i % n, t);
    }
    for (Index k = 0; k < n; ++k) samples(k, t) = static_cast<float>(sources[k]);
  }
}

void LiveSeparator::finishBlock() {
  if (monitor_.add(covariance_)) {
    started_ = true;
    if (room_) room_->noteSound();
    if (wanted_ != Mixing::kRoom) instantaneous_.add(covariance_);
  }
  tracker_.add(sum_ / static_cast<double>(blockLength_), covariance_.trace());
  covariance_.setZero();
  sum_.setZero();
  filled_ = 0;
  lastGains_ = gains_;
  lastOffsets_ = offsets_;
  if (started_ && inputState() == InputState::kUsable) {
    // Until a room's filters are ready, the outputs share the first channel.
    gains_ = asFirstChannelHears(instantaneous_.demixing());
    for (Index i = 0, n = gains_.cols(); i < n * n && mixing() == Mixing::kRoom; ++i)
      gains_.data()[i] = i % n == 0 ? 1 / static_cast<double>(n) : 0;
    offsets_ = tracker_.offsets();
  } else {
    gains_.setIdentity();
    offsets_.setZero();
  }
}

}  // namespace lf

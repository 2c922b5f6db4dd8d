#include "audio/live_check.h"

namespace lf {

LiveCheck::LiveCheck(Index channels, double sampleRate, bool watchesDelays)
    : stft_(SoundCheck::kFrameSeconds, sampleRate),
      check_(channels, stft_),
      heard_(Rows<float>::Zero(channels, stft_.length() + stft_.hop())),
      spectra_(channels, stft_.bins()),
      watchesDelays_(watchesDelays) {}

void LiveCheck::take(const Rows<float>& samples, Range columns) {
  if (isDone()) return;
  for (Index c = 0; c < samples.rows(); ++c)
    std::copy_n(&samples(c, columns.first), columns.count, &heard_(c, filled_));
  filled_ += columns.count;
}

// A verdict waits for some seconds of evidence, since a second talker may be slow to join in.
void LiveCheck::judge(bool hasPlainFault) {
  constexpr double kPatience = 3;
  if (filled_ < stft_.length()) return;
  const double before = check_.seconds();
  stft_.analyse(spectra_, heard_, 0);
  check_.add(spectra_);
  const Index hop = stft_.length() / 2;
  filled_ -= hop;
  for (Index c = 0; c < heard_.rows(); ++c)
    std::copy(&heard_(c, hop), &heard_(c, hop) + filled_, &heard_(c, 0));

  const bool faint = check_.isFaint();
  soundSeconds_ = faint || hasPlainFault ? 0 : soundSeconds_ + check_.seconds() - before;
  state_ = InputState::kUsable;
  if (faint && check_.seconds() > kPatience) state_ = InputState::kFaint;
  if (soundSeconds_ > kPatience && check_.isMono()) state_ = InputState::kMono;
}

}  // namespace lf

#include "audio/live_room.h"

namespace lf {
namespace {

constexpr double kFrameSeconds = 0.148;
constexpr Index kFrames = 136;  // Five seconds.
constexpr double kHopsPerSweep = 2;
constexpr float kOverallShare = 0.1F;
constexpr Index kSweepsPerAlignment = 8;
constexpr double kAlignmentPace = 5;      // Passes over the bins in each hop.
constexpr Index kSweepsPerHighSweep = 4;  // Frequencies above the guiding ones matter less.

void shiftLeft(Rows<float>& signals, Index count) {
  for (auto row : signals.rowwise()) {
    std::copy(row.data() + count, row.data() + row.size(), row.data());
    row.tail(count).setZero();
  }
}

}  // namespace

LiveRoom::LiveRoom(Index channels, double sampleRate)
    : stft_(kFrameSeconds, sampleRate),
      model_(channels, channels, stft_, kFrames),
      alignment_(model_.guidingBins(), channels, stft_.binWidth()),
      input_(Rows<float>::Zero(channels, stft_.length())),
      output_(input_),
      spectra_(channels, stft_.bins()),
      filtered_(channels, stft_.bins()),
      scratch_(model_.makeScratch()) {}

void LiveRoom::exchange(Rows<float>& samples, Range columns) {
  auto part = samples.middleCols(columns.first, columns.count);
  input_.middleCols(stft_.length() - leftInHop(), columns.count) = part;
  part = output_.middleCols(filled_, columns.count);
  filled_ += columns.count;
}

void LiveRoom::finishHop(bool learn, const Demixing* fixedGains) {
  stft_.analyse(spectra_, input_, 0);
  if (learn) {
    model_.setFrames(nextFrame_, {&spectra_, 1});
    model_.measureOverall();
    nextFrame_ = (nextFrame_ + 1) % kFrames;
    sweepsOwed_ = 2;
  }
  if (fixedGains == nullptr) {
    model_.filter(filtered_, spectra_);
  } else {
    filtered_.setZero();
    for (Index i = 0; i < fixedGains->size(); ++i) {
      const auto gain = static_cast<float>(fixedGains->data()[i].real());
      filtered_.row(i / input_.rows()) += gain * spectra_.row(i % input_.rows());
    }
  }
  shiftLeft(input_, stft_.hop());
  shiftLeft(output_, stft_.hop());
  stft_.synthesize(output_, filtered_, 0);
  filled_ = 0;
}

void LiveRoom::work(double hops, const Demixing* start) {
  const auto bins = static_cast<double>(model_.guidingBins().size());
  if (aligning_) {
    aligning_ = !alignment_.advance(model_.guidingBins(), kAlignmentPace * hops * bins);
    return;
  }
  if (sweepsOwed_ == 0) return;
  credit_ += hops / kHopsPerSweep * bins / static_cast<double>(model_.bands().size);
  for (; credit_ >= 1 && !aligning_; --credit_) {
    if (start != nullptr) {
      model_.assign(nextBand_, *start);
    } else {
      model_.update(nextBand_, kOverallShare, false, scratch_);
    }
    model_.publish(nextBand_);
    moveToNextBand();
    if (nextBand_ > 0) continue;
    sweepsOwed_ = std::max<Index>(sweepsOwed_ - 1, 0);
    sweeps_ = (sweeps_ + 1) % kSweepsPerAlignment;
    aligning_ = sweeps_ == 0 && start == nullptr;
  }
}

// Past the guiding bands, each sweep takes only some.
void LiveRoom::moveToNextBand() {
  const Index guiding = divideRoundingUp(std::ssize(model_.guidingBins()), model_.bands().size);
  if (nextBand_ + 1 == guiding) {
    highOffset_ = (highOffset_ + 1) % kSweepsPerHighSweep;
    nextBand_ = guiding + highOffset_;
  } else {
    nextBand_ += nextBand_ < guiding ? 1 : kSweepsPerHighSweep;
  }
  if (nextBand_ >= model_.bands().count()) nextBand_ = 0;
}

}  // namespace lf

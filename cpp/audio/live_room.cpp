#include "audio/live_room.h"

namespace lf {
namespace {

constexpr double kFrameSeconds = 0.48;
constexpr Index kFrames = 128;  // Fifteen seconds.
constexpr Index kNoiseFrames = 96;
constexpr float kOverallShare = 0.02F;

constexpr Index kFramesToLearn = 8;
/// The first cycles take overall variances, which keep the frequencies in one order.
constexpr Index kOpeningCycles = 2;
/// The talkers' places are remembered from a model of so many frames, and so outlast a move.
constexpr Index kFramesToRemember = 32;
constexpr Presence kAllPresent{1, 1, 1, 1};

// Costs are in updates of one frequency.
constexpr double kPace = 70'000;        // For each second of sound.
constexpr double kCostOfSample = 0.02;  // In a transform.
constexpr double kCostOfPass = 0.1;     // Over one frequency's frames, or to put one frame there.
constexpr Index kBinsPerStep = 256;

}  // namespace

LiveRoom::LiveRoom(Index channels, double sampleRate)
    : stft_(kFrameSeconds, sampleRate),
      model_(channels, channels, stft_, kFrames),
      memory_(model_),
      alignment_(model_.guidingBins(), channels, stft_.binWidth()),
      talkers_(channels),
      evidence_(model_),
      convolver_(channels, 0.5 / stft_.binWidth(), sampleRate),
      design_(channels, stft_, convolver_),
      mask_(channels, convolver_.block(), sampleRate),
      shortStft_(Noise::kFrameSeconds, sampleRate),
      noise_(channels, shortStft_, kNoiseFrames),
      // Higher rates have more to transform, and more channels make each update dearer.
      pace_(kPace * (0.85 + sampleRate / 100'000) * 2 / static_cast<double>(channels)),
      input_(Rows<float>::Zero(channels, stft_.length())),
      frame_(input_),
      spectra_(channels, stft_.bins()),
      shortSpectra_(channels, shortStft_.bins()),
      weights_(model_.makeScratch()) {}

void LiveRoom::exchange(Rows<float>& samples, Range columns, bool separates,
                        const Demixing& gains) {
  listen(samples, columns);
  const bool filters = separates && hasFilters_;
  for (Index at = columns.first; at < columns.end();) {
    const Index count = std::min(columns.end() - at, convolver_.lacking());
    convolver_.exchange(samples, {at, count});
    at += count;
    if (convolver_.lacking() == 0)
      mask_.exchange(convolver_.finishBlock(filters ? nullptr : &gains), filters);
  }
}

void LiveRoom::listen(const Rows<float>& samples, Range columns) {
  const Index kept = stft_.length() - stft_.hop();
  for (Index at = columns.first; at < columns.end();) {
    const Index count = std::min(columns.end() - at, stft_.hop() - filled_);
    for (Index c = 0; c < samples.rows(); ++c)
      std::copy_n(&samples(c, at), count, &input_(c, kept + filled_));
    at += count;
    filled_ = (filled_ + count) % stft_.hop();
    if (filled_ > 0) continue;
    if (std::exchange(hasHeard_, false) && !isTakingIn_) {
      frame_ = input_;
      isTakingIn_ = true;
      intakeStep_ = 0;
    }
    for (Index c = 0; c < samples.rows(); ++c)
      std::copy_n(&input_(c, stft_.hop()), kept, &input_(c, 0));
  }
}

void LiveRoom::work(double seconds, bool learns) {
  credit_ = std::min(credit_, 0.0) + seconds * pace_;
  while (credit_ > 0) {
    const bool canLearn = learns && cyclesOwed_ > 0 && !convolver_.isCommitted() &&
                          (cyclesDone_ > 0 || std::ssize(memory_.used()) >= kFramesToLearn);
    if (!isTakingIn_ && !canLearn) return;
    credit_ -= isTakingIn_ ? takeInFrame() : learn();
  }
}

double LiveRoom::takeInFrame() {
  const Index step = intakeStep_++;
  const Index channels = frame_.rows();
  if (step < channels) {
    stft_.analyseRow(spectra_, frame_, step, 0);
    return kCostOfSample * static_cast<double>(stft_.length());
  }
  if (step == channels) {
    shortStft_.analyse(shortSpectra_, frame_, stft_.length() - shortStft_.length());
    noise_.add(shortSpectra_);
    arrivals_.add(model_.noiseShare() > 0.5, alignment_.nearestDelays(),
                  talkers_.hearsStranger(model_, spectra_));
    hasFilters_ = hasFilters_ && arrivals_.isSettled();
    slot_ = memory_.admit(model_);
    model_.countFrames(slot_, {&spectra_, 1});
    return kCostOfSample * static_cast<double>(channels * shortStft_.length());
  }
  const Range bins = Blocks{stft_.bins(), kBinsPerStep}[step - channels - 1];
  model_.fillFrames(slot_, {&spectra_, 1}, bins);
  if (bins.end() == stft_.bins()) {
    isTakingIn_ = false;
    cyclesOwed_ = 2;
  }
  return kCostOfPass * kBinsPerStep;
}

double LiveRoom::learn() {
  using enum Task;
  static constexpr std::array kCycle{kNoise,      kMeasure,   kVariety, kUpdate,  kUpdate,
                                     kAlign,      kRecognize, kRename,  kMeasure, kUpdate,
                                     kUpdateHigh, kAim,       kDesign,  kExamine, kForget};
  const Task task = kCycle[task_];
  if (step_ < stepsOf(task)) return takeStep(task, step_++);
  finish(task);
  step_ = 0;
  task_ = (task_ + 1) % kCycle.size();
  if (task_ > 0) return 0;
  ++cyclesDone_;
  --cyclesOwed_;
  return 0;
}

Index LiveRoom::stepsOf(Task task) const {
  const Index bands = model_.bands().count();
  switch (task) {
    case Task::kMeasure:
    case Task::kVariety:
      return model_.overallParts();
    case Task::kUpdate:
      return model_.guidingBands();
    case Task::kUpdateHigh:
      return bands - model_.guidingBands();
    case Task::kAlign:
      return alignment_.steps();
    case Task::kRecognize:
      return 1;
    case Task::kRename:
      return names_ == kSameOrder ? 0 : bands;
    case Task::kExamine:
      return evidence_.bands();
    case Task::kForget:
      return hasMoved_ ? bands : 0;
    case Task::kNoise:
    case Task::kAim:
      return bands;
    default:
      return design_.steps();
  }
}

double LiveRoom::takeStep(Task task, Index step) {
  const auto bins = static_cast<double>(model_.bands().size);
  const auto noiseBandAt = [&](Index band) {
    return band * noise_.bands() / model_.bands().count();
  };
  switch (task) {
    case Task::kNoise:
      if (noiseBandAt(step) != noiseBandAt(step - 1) || step == 0)
        noise_.estimate(noiseBandAt(step));
      model_.setNoise(step, noise_);
      return 2 * kCostOfPass * bins;
    case Task::kMeasure:
      model_.measurePart(step);
      return kCostOfPass * static_cast<double>(model_.guidingBins().size()) /
             static_cast<double>(model_.overallParts());
    case Task::kVariety:
      model_.measureVariety(step);
      return 4 * bins;
    case Task::kUpdate:
    case Task::kUpdateHigh:
      model_.update(step + (task == Task::kUpdate ? 0 : model_.guidingBands()),
                    cyclesDone_ < kOpeningCycles ? 1 : kOverallShare, false, weights_);
      return bins;
    case Task::kAlign:
      alignment_.expectSpareSource(1 - model_.noiseShare());
      return alignment_.advance(model_.guidingBins(), step);
    case Task::kRecognize:
      names_ = talkers_.recognize(model_, alignment_.delays(), kAllPresent);
      if (std::ssize(memory_.used()) >= kFramesToRemember && hasFilters_)
        talkers_.remember(names_, kAllPresent);
      return kBinsPerStep;
    case Task::kRename:
      model_.reorder(step, names_);
      return bins;
    case Task::kExamine:
      if (step == 0) evidence_.reset(memory_.used());
      evidence_.add(model_, step);
      return bins;
    case Task::kForget:
      model_.forget(step, memory_.free());
      return 2 * kCostOfPass * bins;
    case Task::kAim:
      design_.aim(model_, step, alignment_);
      return bins;
    default:
      return kCostOfSample * static_cast<double>(design_.take(step, stft_, convolver_));
  }
}

void LiveRoom::finish(Task task) {
  if (task == Task::kMeasure) model_.finishOverall();
  if (task == Task::kDesign) {
    convolver_.commit();
    hasFilters_ = arrivals_.isSettled() && cyclesDone_ > 0;
  }
  if (task == Task::kExamine) hasMoved_ = releaseStaleFrames();
}

bool LiveRoom::releaseStaleFrames() {
  constexpr Index kLeastFrames = 8;
  if (const auto kept = arrivals_.takeShift()) {
    memory_.keepLast(*kept);
    hasFilters_ = false;
    return true;
  }
  const Indices& frames = evidence_.frames();
  const Index before = evidence_.framesBeforeMove(2 * kLeastFrames, kLeastFrames);
  if (before == 0 || !arrivals_.wasFull(std::ssize(frames) - before)) return false;
  memory_.forgetBefore(frames[before], model_);
  return true;
}

}  // namespace lf

// The recording is taken in windows of up to a minute. A window is cut where a talker moved, and
// each part again, until every stretch is still. Each stretch is then separated on its own.
#include "audio/room.h"

#include <memory>
#include <numeric>

#include "audio/alignment.h"
#include "audio/moves.h"
#include "audio/places.h"
#include "audio/room_filter.h"
#include "audio/talkers.h"
#include "linalg/simd.h"

namespace lf {
namespace {

// A fixed schedule: more rounds than these gained nothing, in any of the rooms tried.
constexpr int kVectorRounds = 10;
constexpr int kPrincipalRounds = 5;  // The first of those leave spare channels out.
constexpr int kAlignments = 2;
constexpr int kLocalRounds = 5;  // After each alignment.
/// The work of a fit and of filtering, in rounds.
constexpr double kFitRounds = kVectorRounds + kAlignments * kLocalRounds;
constexpr double kFilterRounds = 8;

constexpr double kLongestFrame = 0.512;  // Seconds, as are the next two.
constexpr double kShortestStretch = 2;
constexpr double kFade = 0.1;
constexpr double kMostMisfit = 6;  // Of an earlier window's fit. One that still suits has 1 to 3.

/// A frame should outlast the echoes, but each frequency needs enough frames to learn from.
double frameSeconds(double duration) {
  return std::min(kLongestFrame, 0.162 * std::sqrt(duration));
}

/// A model of one stretch. Its frame t is centred t hops after the stretch begins.
struct Fit {
  Fit(Index channels, Index sources, Index length, double sampleRate)
      : stft(frameSeconds(static_cast<double>(length) / sampleRate), sampleRate),
        model(channels, sources, stft, roundUp(divideRoundingUp(length, stft.hop()) + 1, 4)) {}

  Stft stft;
  RoomModel model;
  Scores delays = Scores::Zero();
  bool hasTwins = false;  ///< Two sources with all but the same delays.
};

void measureVariety(RoomModel& model) {
  for (Index part = 0; part < model.overallParts(); ++part) model.measureVariety(part);
}

/// Of the power of all the sources.
double weakestShare(const Rows<float>& sources) {
  Vector powers(sources.rows());
  for (Index k = 0; k < sources.rows(); ++k)
    powers[k] = simd::dot(&sources(k, 0), &sources(k, 0), sources.cols());
  return powers.minCoeff() / powers.sum();
}

class RoomSeparator {
 public:
  RoomSeparator(Recording& recording, Index sources, Report& report, const Headway& headway)
      : recording_(recording),
        sources_(sources),
        report_(report),
        headway_(headway),
        talkers_(recording.channels()) {}

  Doubts run() {
    // At most 400 frames, or 64 MB of spectra.
    constexpr Index kMostSamples = 1 << 22;
    const Index longest = std::clamp(kMostSamples / recording_.channels(), samplesIn(16),
                                     samplesIn(100 * kLongestFrame));
    for (Index first = 0; first < recording_.length(); first += done_) {
      window_ = {first, std::min(longest, recording_.length() - first)};
      separateWindow();
    }
    return doubts_;
  }

 private:
  [[nodiscard]] Index samplesIn(double seconds) const {
    return std::lround(seconds * recording_.sampleRate());
  }
  [[nodiscard]] Index margin() const { return samplesIn(kLongestFrame + kFade); }
  [[nodiscard]] bool isLastWindow() const { return window_.end() == recording_.length(); }

  void separateWindow() {
    measureNoise();
    channels_ = recording_.read({window_.first - margin(), window_.count + 2 * margin()});
    output_.resize(sources_, window_.count);
    done_ = 0;
    work_ = 0;
    plannedWork_ = kFilterRounds * static_cast<double>(window_.count);
    const Range whole{0, window_.count};
    if (fit_) observe(whole);
    if (fit_ && examine(whole, true) == 0) {
      render(whole);
    } else {
      plannedWork_ += kFitRounds * static_cast<double>(window_.count);
      separateStretch(whole);
    }
    if (countTalkers(channels_, recording_.sampleRate()) > channels_.rows())
      doubts_.crowdedShare += static_cast<double>(done_) / static_cast<double>(recording_.length());
    Rows<float> finished(sources_, done_);
    for (Index k = 0; k < sources_; ++k) std::copy_n(&output_(k, 0), done_, &finished(k, 0));
    recording_.write(std::move(finished));
  }

  void measureNoise() {
    constexpr Index kMostFrames = 200;
    Stft stft(Noise::kFrameSeconds, recording_.sampleRate());
    const Index hop = std::max(stft.length() * 3 / 4, window_.count / kMostFrames);
    const Index count = 1 + (window_.count - stft.length()) / hop;
    noise_ = std::make_unique<Noise>(recording_.channels(), stft, count);
    recording_.analyse(stft, {window_.first, hop, count},
                       [&](const Spectra& spectra) { noise_->add(spectra); });
    for (Index band = 0; band < noise_->bands(); ++band) noise_->estimate(band);
  }

  // NOLINTNEXTLINE(misc-no-recursion): each level is shorter by 2 s or more.
  void separateStretch(Range stretch) {
    // The next window will see more of a stretch that this one cuts short.
    if (stretch.end() == window_.count && !isLastWindow() && 2 * stretch.first > window_.count)
      return fit_.reset();
    learn(stretch);
    const Index before = examine(stretch, false);
    if (before == 0) {
      render(stretch);
      if (stretch.count < window_.count) fit_.reset();
      return;
    }
    plannedWork_ += kFitRounds * static_cast<double>(stretch.count);
    separateStretch({stretch.first, before});
    separateStretch({stretch.first + before, stretch.count - before});
  }

  void observe(Range stretch) {
    Rows<float> samples(channels_.rows(), stretch.count);
    for (Index c = 0; c < samples.rows(); ++c)
      std::copy_n(&channels_(c, margin() + stretch.first), stretch.count, &samples(c, 0));
    const Stft& stft = fit_->stft;
    RoomModel& model = fit_->model;
    analyseFrames(stft, samples, {-2 * stft.hop(), stft.hop(), model.frames()},
                  [&](Index first, std::span<const Spectra> run) { model.setFrames(first, run); });
    for (Index band = 0; band < model.bands().count(); ++band) model.setNoise(band, *noise_);
  }

  void learn(Range stretch) {
    fit_.reset();  // First, so that two are never held.
    fit_ =
        std::make_unique<Fit>(channels_.rows(), sources_, stretch.count, recording_.sampleRate());
    observe(stretch);
    RoomModel& model = fit_->model;
    model.findPrincipalOutputs();
    model.measureOverall();
    measureVariety(model);
    const auto round = [&](float overallShare, bool withSpare) {
      report_.trace.push_back(model.updateAll(overallShare, withSpare));
      advance(static_cast<double>(stretch.count));
    };
    for (int i = 0; i < kVectorRounds; ++i) round(1, i >= kPrincipalRounds);
    if (sources_ > 2) measureVariety(model);
    Alignment alignment(model.guidingBins(), sources_, fit_->stft.binWidth());
    alignment.expectSpareSource(1 - model.noiseShare());
    for (int stage = 0; stage < kAlignments; ++stage) {
      alignment.run(model.guidingBins());
      for (int i = 0; i < kLocalRounds; ++i) round(kLocalOverallShare, true);
    }
    fit_->delays = alignment.delays();
    fit_->hasTwins = alignment.nearestDelays() < kDelayOfShift;
  }

  /// How many samples come before a move, or 0 if the fit suits the whole stretch.
  Index examine(Range stretch, bool isOfEarlierSound) {
    auto& [stft, model, delays, hasTwins] = *fit_;
    model.measureOverall();
    if (isOfEarlierSound) measureVariety(model);
    MoveEvidence evidence(model);
    Indices inOrder(std::min(model.frames(), stretch.count / stft.hop() + 1));
    std::iota(inOrder.begin(), inOrder.end(), 0);
    evidence.reset(inOrder);
    for (Index band = 0; band < evidence.bands(); ++band) evidence.add(model, band);
    const Index least = samplesIn(kShortestStretch) / stft.hop();
    Index frames = evidence.framesBeforeMove(least, least);
    if (frames == 0 && hasTwins) frames = framesBeforeHandover(model, std::ssize(inOrder), least);
    if (isOfEarlierSound && evidence.misfit() > kMostMisfit) return stretch.count;
    return frames == 0 ? 0 : frames * stft.hop() - stft.hop() / 2;
  }

  void render(Range stretch) {
    // A move just before the window's end shows only in the next window.
    if (stretch.end() == window_.count && !isLastWindow())
      stretch.count -= std::min(stretch.count / 2, samplesIn(2 * kShortestStretch));
    const auto& [stft, model, delays, hasTwins] = *fit_;
    const Index fade = samplesIn(kFade);
    const Rows<float> sources =
        RoomFilter(model, stft).apply(channels_, {margin() + stretch.first, stretch.count + fade});
    const Presence presence = presenceIn(sources);
    const Order order = talkers_.recognize(model, delays, presence);
    talkers_.remember(order, presence);
    const bool isFirst = tail_.size() == 0;
    tail_.resize(sources_, fade);
    for (Index k = 0; k < sources_; ++k) {
      float* to = &output_(k, stretch.first);
      std::copy_n(&sources(order[k], 0), stretch.count, to);
      for (Index i = 0; i < fade && !isFirst; ++i)
        to[i] += (tail_(k, i) - to[i]) * static_cast<float>(fade - i) / static_cast<float>(fade);
      std::copy_n(&sources(order[k], stretch.count), fade, &tail_(k, 0));
    }
    done_ = stretch.end();
    doubts_.likeNoise = std::min(doubts_.likeNoise, model.steadySources());
    const bool tooFewSounds = model.noiseShare() < 0.5;
    doubts_.tooFewSounds = doubts_.tooFewSounds && tooFewSounds;
    const double least = (tooFewSounds ? 2 : 0.5) * model.shareOfNoiseInPower();
    // Sounds from all but one place may be loud, yet they differ by no more than echoes do.
    const double difference = tooFewSounds && hasTwins ? kVarietyOfEchoes : 1;
    doubts_.onlyNoise = doubts_.onlyNoise && std::min(weakestShare(sources), difference) < least;
    advance(kFilterRounds * static_cast<double>(stretch.count));
  }

  void advance(double work) {
    work_ += work;
    const double share = std::min(work_ / plannedWork_, 1.0) * (isLastWindow() ? 1 : 0.9);
    headway_.reach(
        (static_cast<double>(window_.first) + share * static_cast<double>(window_.count)) /
        static_cast<double>(recording_.length()));
  }

  Recording& recording_;
  Index sources_;
  Report& report_;
  const Headway& headway_;

  Range window_{};
  Rows<float> channels_;  // The window, with a margin at each end.
  std::unique_ptr<Noise> noise_;
  Rows<float> output_;
  Index done_ = 0;   // Samples of the output.
  double work_ = 0;  // In rounds times samples.
  double plannedWork_ = 0;

  // That of a whole window is kept, and serves until it no longer suits.
  std::unique_ptr<Fit> fit_;
  Talkers talkers_;
  Rows<float> tail_;                              // How the last stretch goes on, to fade from.
  Doubts doubts_{kMostRoomChannels, true, true};  // Those that hold for every stretch.
};

}  // namespace

Doubts separateInRoom(Recording& recording, Index sources, Report& report, const Headway& headway) {
  report.reason = "schedule";
  return RoomSeparator(recording, sources, report, headway).run();
}

}  // namespace lf

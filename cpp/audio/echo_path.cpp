// What all frequencies share is learnt from a few of them, the guides, in a copy of the sound at
// about 8 kHz. Only then is the whole band analysed, once.
#include "audio/echo_path.h"

#include <numbers>
#include <numeric>

#include "audio/complexes.h"

namespace lf {
namespace {

constexpr int kLeastRounds = 3;
constexpr int kMostRounds = 7;
/// The curve's terms but the first, whose weight the room takes up, and then the drift.
constexpr Index kShared = kCurveTerms;

/// The lowest guide, at about 60 Hz.
constexpr Index kBassBins = 4;

/// The mean of |z|² at each frequency.
std::vector<float> powersOf(const Spectra& spectra) {
  std::vector<float> powers(spectra.cols(), 1e-20F);
  const float share = 1 / static_cast<float>(spectra.rows());
  for (Index t = 0; t < spectra.rows(); ++t) {
    const std::complex<float>* frame = &spectra(t, 0);
    for (float& power : powers) power += share * std::norm(*frame++);
  }
  return powers;
}

double meanOf(std::span<const float> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Shares that add up to 1, each `ratio` times the one before.
TapProfile decaying(double ratio) {
  TapProfile profile{};
  double share = 1 - ratio;
  for (double& tap : profile) tap = std::exchange(share, ratio * share);
  return profile;
}

/// Bin f times exp(2πi f turns). The last, at half the sample rate, has no phase to turn.
void advance(std::complex<float>* to, const Spectra& frame, double turns) {
  const std::complex<float>* from = frame.data();
  const Index last = frame.size() - 1;
  const Complex one(std::cos(2 * std::numbers::pi * turns), std::sin(2 * std::numbers::pi * turns));
  std::array<std::complex<float>, 4> first{};
  Complex four = 1;
  for (std::complex<float>& z : first) z = std::complex<float>(std::exchange(four, four * one));
  const Complexes step = Complexes::all(four);
  Complexes turn = Complexes::from(first.data());
  for (Index f = 0; f < last; f += 4, turn = Complexes().plus(turn, step))
    Complexes().plus(Complexes::from(from + f), turn).storeTo(to + f);
  to[last] = from[last];
}

/// The frames that cover a recording, and those of the played sound that they heard.
class Framing {
 public:
  Framing(Index length, double sampleRate)
      : stft_(0.064, sampleRate), length_(length), sampleRate_(sampleRate) {}

  [[nodiscard]] Index count() const { return roundUp(length_ / stft_.hop() + 1 + kOverlap, 4); }
  [[nodiscard]] Range whole() const { return {kOverlap, length_ / stft_.hop() - kOverlap}; }
  [[nodiscard]] double hopSeconds() const { return stft_.hop() / sampleRate_; }
  [[nodiscard]] double binWidth() const { return stft_.binWidth(); }

  /// As in EchoScale.
  [[nodiscard]] std::vector<float> lostIn(const Stretch& stretch) const {
    const double hop = hopSeconds() * stretch.sampleRate;
    std::vector<float> lost(count());
    for (const Range dropout : stretch.dropouts) {
      // In hops, of which frame t covers t − kOverlap to t + 1.
      const double from = static_cast<double>(dropout.first) / hop;
      const double to = static_cast<double>(dropout.end()) / hop;
      for (auto t = static_cast<Index>(from); t < count(); ++t) {
        const double inside = std::min<double>(to, t + 1) - std::max<double>(from, t - kOverlap);
        if (inside <= 0) break;
        lost[t] += static_cast<float>(inside / (kOverlap + 1));
      }
    }
    for (float& frame : lost) frame /= std::max(1 - frame, 1e-6F);
    return lost;
  }

  Spectra heard(const Rows<float>& signal) { return analyse(signal, {0, 0}, 0, count()); }

  Spectra played(const Rows<float>& signal, Timing timing) {
    return analyse(signal, timing, kLeadTaps + 1 - kMostTaps, count() + kMostTaps - 1);
  }

  Rows<float> synthesize(const Spectra& spectra) {
    Rows<float> signal = Rows<float>::Zero(1, length_);
    Spectra frame(1, stft_.bins());
    for (Index t = 0; (t - kOverlap) * stft_.hop() < length_; ++t) {
      std::copy_n(&spectra(t, 0), stft_.bins(), frame.data());
      stft_.synthesize(signal, frame, (t - kOverlap) * stft_.hop());
    }
    return signal;
  }

 private:
  static constexpr Index kOverlap = 3;  // The frames that begin before the recording does.

  // A frame starts at the nearest sample, and a turn of each phase makes up the fraction.
  Spectra analyse(const Rows<float>& signal, Timing timing, Index first, Index frames) {
    Spectra spectra(frames, stft_.bins());
    Spectra frame(1, stft_.bins());
    for (Index t = 0; t < frames; ++t) {
      const double time = static_cast<double>(first + t - kOverlap) * hopSeconds();
      const double start = timing.playedAt(time) * sampleRate_;
      const double nearest = std::round(start);
      stft_.analyse(frame, signal, static_cast<Index>(nearest));
      advance(&spectra(t, 0), frame, (start - nearest) * binWidth() / sampleRate_);
    }
    return spectra;
  }

  Stft stft_;
  Index length_;
  double sampleRate_;
};

/// Each round refits the guides' filters, and then takes one step in all that they share.
class PathLearner {
 public:
  PathLearner(const Stretch& stretch, double offset)
      : stretch_(stretch),
        factor_(std::max<Index>(static_cast<Index>(stretch.sampleRate / 8000), 1)),
        framing_(stretch.heard.size() / factor_, lowRate()) {
    const Rows<float> heard = decimated(stretch.heard, factor_);
    const Rows<float> played = decimated(stretch.played, factor_);
    const TimingMatch match = findTiming(heard, played, lowRate(), offset);
    score_ = match.score;
    leap_ = match.leap;
    timing_ = match.timing;
    loudspeaker_.volumes.assign(framing_.count(), 1);
    loudspeaker_.hopSeconds = framing_.hopSeconds();
    driven_ = framing_.played(played, timing_);
    chooseGuides(framing_.heard(heard));
  }

  PathSearch learn() {
    if (leap_ > 0) return {std::nullopt, leap_};
    const auto cells = static_cast<double>(std::ssize(guides_) * framing_.count());
    double volumeChange = 0;
    for (int round = 0; round < kMostRounds; ++round) {
      if (round > 0) driven_ = spectraThrough(loudspeaker_.curve);
      // The terms need only be roughly right, as they steer the steps and not where those end.
      if (round == 1 || (round == 3 && volumeChange > 0.002 * cells)) analyseTerms();
      const double change = fitGuides(round > 0);
      // A steady tone has no sharp correlation, but it is plain once it has been fitted.
      if (round == 1 && score_ < kSureScore && shareLeft() > 0.5) return {};
      updateProfile();
      // Clipping lowers the gain of loud frames too, so the curve gets the first turns to explain
      // it.
      volumeChange = loudspeaker_.updateVolumes(volumeEvidence(), 0.02 + 0.3 / (1 << round));
      if (round + 1 >= kLeastRounds && change + volumeChange < 0.002 * cells) break;
    }
    return {EchoPath{timing_, std::move(loudspeaker_), scale_.gain, scale_.profile}};
  }

 private:
  [[nodiscard]] double lowRate() const {
    return stretch_.sampleRate / static_cast<double>(factor_);
  }

  /// Of every four frequencies from 60 Hz to 2.5 kHz, the one with the most played sound.
  void chooseGuides(const Spectra& heard) {
    const std::vector<float> powers = powersOf(driven_);
    const double heardPower = meanOf(powersOf(heard));
    playedPower_ = meanOf(powers);
    scale_ = {framing_.whole(),          heardPower,    heardPower,
              heardPower / playedPower_, decaying(0.8), framing_.lostIn(stretch_)};
    const auto end = powers.begin() + std::min<Index>(164, heard.cols() / 6 * 4);
    for (auto four = powers.begin() + kBassBins; four != end; four += 4)
      guides_.emplace_back(scale_, heard, std::max_element(four, four + 4) - powers.begin());
  }

  Spectra spectraThrough(const Curve& curve) {
    const Rows<float> driven =
        loudspeaker_.drive(stretch_.played, stretch_.sampleRate, timing_, curve);
    return framing_.played(decimated(driven, factor_), timing_);
  }

  void analyseTerms() {
    terms_.clear();
    for (Index k = 1; k < kCurveTerms; ++k) {
      Curve term{};
      term[k] = 1;
      const Spectra spectra = spectraThrough(term);
      for (const EchoFilter& guide : guides_) terms_.push_back(columnOf(spectra, guide.bin()));
    }
  }

  /// How a guide's echo changes with each shared parameter. The drift's unit is 1,000 ppm, about
  /// the middle of the stretch.
  [[nodiscard]] std::vector<Series> slopesOf(Index g, const Series& x) const {
    const EchoFilter& guide = guides_[g];
    std::vector<Series> slopes(kShared);
    for (Index k = 0; k < kShared; ++k)
      slopes[k] = guide.convolve(k + 1 < kShared ? terms_[k * guides_.size() + g] : x);
    const double turn = 1e-3 * std::numbers::pi / 2 * static_cast<double>(guide.bin());  // A hop's.
    double frames = -static_cast<double>(framing_.count()) / 2;
    for (std::complex<float>& z : slopes.back())
      z *= std::complex<float>(0, static_cast<float>(-turn * frames++));
    return slopes;
  }

  /// With `alsoShared`, it takes a Gauss–Newton step in the curve and the drift, with the filters
  /// projected out, and returns the fall in χ².
  double fitGuides(bool alsoShared) {
    const Index count = alsoShared ? kShared : 0;
    Gram total(count + 1, count + 1);
    std::fill_n(total.data(), total.size(), 0);
    for (Index g = 0; g < std::ssize(guides_); ++g) {
      const Series x = columnOf(driven_, guides_[g].bin());
      if (alsoShared)
        guides_[g].fit(scale_, x, Effort::kRough);  // So that the weights know of the last step.
      const Gram gram = guides_[g].fit(scale_, x, Effort::kFull,
                                       alsoShared ? slopesOf(g, x) : std::vector<Series>());
      const Index first = gram.rows() - total.rows();
      for (Index i = 0; i <= count; ++i) {
        for (Index j = 0; j <= i; ++j) total(i, j) += gram(first + i, first + j).real();
      }
    }
    if (!alsoShared) return 0;
    for (Index k = 0; k < count; ++k) total(k, k) += 1e-5 * total(k, k) + 10.0;
    const double before = total(count, count).real();
    const Series step = eliminate(total, count);
    for (Index k = 1; k < kCurveTerms; ++k) loudspeaker_.curve[k] += step[k - 1].real();
    // The weights favour the cells that fit already, which holds a step back by about a third.
    const double drift = 1.4e-3 * step.back().real();
    timing_.drift += drift;
    timing_.offset += drift * framing_.hopSeconds() * static_cast<double>(framing_.count()) / 2;
    return before - total(count, count).real();
  }

  /// Of the guides' power, when their echo is taken out.
  [[nodiscard]] double shareLeft() const {
    double before = 1e-20;
    double after = before;
    for (const EchoFilter& guide : guides_) {
      for (Index t = scale_.wholeFrames.first; t < scale_.wholeFrames.end(); ++t) {
        before += std::norm(guide.heard()[t]);
        after += std::norm(guide.heard()[t] - guide.echo()[t]);
      }
    }
    return after / before;
  }

  [[nodiscard]] std::vector<VolumeEvidence> volumeEvidence() const {
    std::vector<VolumeEvidence> evidence(framing_.count());
    for (const EchoFilter& guide : guides_) {
      for (Index t = scale_.wholeFrames.first; t < scale_.wholeFrames.end(); ++t) {
        const std::complex<float> weighted = std::conj(guide.echo()[t]) / guide.variances()[t];
        evidence[t].cross += (guide.heard()[t] * weighted).real();
        evidence[t].power += (guide.echo()[t] * weighted).real();
      }
    }
    return evidence;
  }

  /// The profile falls no faster than the echo of a small room, so that a filter can grow longer.
  void updateProfile() {
    TapProfile powers{};
    double echo = 1e-20;
    double played = 1e-20;
    for (const EchoFilter& guide : guides_) {
      played += guide.playedPower();
      for (Index l = 0; l < std::ssize(guide.taps()); ++l) {
        const double power = guide.playedPower() * std::norm(guide.taps()[l]);
        powers[l] += power;
        echo += power;
      }
    }
    scale_.gain = echo / played;
    scale_.echoPower = scale_.gain * playedPower_;
    double share = 0.01;
    for (Index l = 0; l < kMostTaps; ++l)
      scale_.profile[l] = share = std::max(powers[l] / echo, 0.5 * share);
  }

  const Stretch& stretch_;
  Index factor_;
  Framing framing_;
  double score_ = 0;
  double leap_ = 0;
  Timing timing_{};
  Loudspeaker loudspeaker_;
  Spectra driven_;
  double playedPower_ = 0;
  std::vector<Series> terms_;  // Of the curve but the first, each at every guide.
  EchoScale scale_{};
  std::vector<EchoFilter> guides_;
};

/// Puts the echo in place of the heard spectra, for some neighbouring frequencies.
void fitRun(Spectra& spectra, const Spectra& driven, const EchoScale& scale, Range run) {
  EchoFilter filter(scale, spectra, run.first);
  for (Index f = run.first; f < run.end(); ++f) {
    if (f > run.first) filter.advance(spectra);
    const Series x = columnOf(driven, f);
    for (int round = f == run.first ? 2 : 0; round >= 0; --round)
      filter.fit(scale, x, Effort::kRough);
    // The louder a frequency, the more its last few decibels are worth.
    const double level = filter.echoPower() / scale.echoPower;
    if (level > 10) filter.fit(scale, x, Effort::kRough);
    if (level > 1) filter.fit(scale, x, Effort::kFull);
    for (Index t = 0; t < spectra.rows(); ++t) spectra(t, f) = filter.echo()[t];
  }
}

}  // namespace

PathSearch learnEchoPath(const Stretch& stretch, double offset) {
  return PathLearner(stretch, offset).learn();
}

Rows<float> predictEcho(const Stretch& stretch, const EchoPath& path) {
  Framing framing(stretch.heard.size(), stretch.sampleRate);
  const Loudspeaker& loudspeaker = path.loudspeaker;
  const Spectra driven = framing.played(
      loudspeaker.drive(stretch.played, stretch.sampleRate, path.timing, loudspeaker.curve),
      path.timing);
  Spectra spectra = framing.heard(stretch.heard);  // The echo takes its place.
  const std::vector<float> powers = powersOf(driven);
  const double playedPower = meanOf(powers);
  const EchoScale usual{
      framing.whole(), meanOf(powersOf(spectra)), path.gain * playedPower, path.gain,
      path.profile,    framing.lostIn(stretch)};
  // Below the guides a room's modes can be far stronger and longer than they tell.
  EchoScale bass = usual;
  bass.gain *= 1000;
  bass.profile = decaying(0.95);

  const Blocks runs{spectra.cols() - kBassBins, 64};
  parallelFor(kBassBins + runs.count(), [&](Index i) {
    const bool isBass = i < kBassBins;
    const Range run = isBass
                          ? Range{i, 1}
                          : Range{kBassBins + runs[i - kBassBins].first, runs[i - kBassBins].count};
    if (meanOf(std::span(powers).subspan(run.first, run.count)) > 1e-7 * playedPower) {
      fitRun(spectra, driven, isBass ? bass : usual, run);
    } else {
      for (Index t = 0; t < spectra.rows(); ++t) std::fill_n(&spectra(t, run.first), run.count, 0);
    }
  });
  Rows<float> echo = framing.synthesize(spectra);
  for (const Range dropout : stretch.dropouts)
    std::fill_n(&echo(0, dropout.first), dropout.count, 0);
  return echo;
}

}  // namespace lf

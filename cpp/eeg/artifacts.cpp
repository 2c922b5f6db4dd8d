#include "eeg/artifacts.h"

#include "eeg/scalp.h"
#include "linalg/products.h"
#include "signal/spectrum.h"

namespace lf {
namespace {

/// How many times over the weakest sign of a kind passes its bar.
struct Evidence {
  double margin = kInfinity;
  double frequency = 0;

  void atLeast(double value, double bar) {
    const double ratio = value / bar;
    margin = std::min(margin, ratio >= 0 ? ratio : 0);  // NaN is no evidence.
  }
  void atMost(double value, double bar) { atLeast(bar, value); }
};

/// The courses of a few components, samples × components.
struct Courses {
  Rows<float> whole;
  Rows<float> smooth;  ///< Below 15 Hz, where the eyes are.
  Rows<float> beats;
  Rows<float> fast;  ///< Above 30 Hz, where muscles outweigh the brain.
  PowerSpectrum spectrum;

  Courses(Rows<float> sources, const Sampling& sampling)
      : whole(std::move(sources)),
        smooth(sampling.bandOf(whole, 0, 15)),
        beats(sampling.bandOf(whole, kBeatsFrom, kBeatsTo)),
        fast(sampling.bandOf(whole, 30, 0)),
        spectrum(powerSpectrum(Tape::of(whole), sampling.sequences, sampling.rate, 1)) {}
};

class Suspect {
 public:
  Suspect(const Courses& courses, Index column, const PreparedEeg& recording, const Ica& model,
          Index component, const Matrix& places)
      : courses_(courses),
        column_(column),
        sampling_(recording.sampling),
        seconds_(static_cast<double>(recording.rows.rows()) / sampling_.rate),
        eyes_(eyeLikeness(model.loadings, component, places, recording.goodChannels)) {
    for (const Index j : recording.goodChannels) {
      const double gain = std::abs(model.loadings(j, component)) / recording.level;
      secondGain_ = std::max(secondGain_, std::min(gain, gain_));
      gain_ = std::max(gain_, gain);
    }
  }

  /// Most of its power is at 50 or 60 Hz and their multiples.
  [[nodiscard]] Evidence line(double leastShare) const {
    const double reach = std::max(1.5, 2 * courses_.spectrum.binWidth);
    Evidence best{0};
    for (const double mains : {50, 60}) {
      double hum = 0;
      double around = 0;
      for (const double hertz : sampling_.harmonicsOf(mains)) {
        hum += power(hertz - reach, hertz + reach);
        around += power(hertz - 3 * reach, hertz + 3 * reach);
      }
      Evidence evidence{.frequency = mains};
      evidence.atLeast(hum / power(0, kInfinity), leastShare);
      evidence.atLeast(hum / (around - hum), 2);
      if (evidence.margin > best.margin) best = evidence;
    }
    return best;
  }

  /// Narrow spikes in a steady rhythm, for most of the recording.
  [[nodiscard]] Evidence heart() const {
    Course course = columnOf(courses_.beats, column_);
    turnUpright(course);
    const Indices beats = beatsOf(course, sampling_);
    const Course intervals = intervalsOf(beats);
    double steadyRows = 0;
    for (std::size_t i = 1; i < intervals.size(); ++i) {
      if (std::abs(intervals[i] - intervals[i - 1]) < 0.2 * intervals[i])
        steadyRows += intervals[i];
    }
    // The band would make any bump narrow, so the width is that of the whole course.
    Course whole = columnOf(courses_.whole, column_);
    if (median(valuesAt(whole, beats)) < 0) {
      for (float& value : whole) value = -value;
    }
    Evidence evidence{.frequency = sampling_.rate / median(intervals)};
    evidence.atLeast(static_cast<double>(beats.size()), 8);
    evidence.atLeast(evidence.frequency, 0.55);
    evidence.atLeast(steadyRows / static_cast<double>(course.size()), 0.6);
    evidence.atLeast(median(valuesAt(course, beats)) / backgroundOf(course), 3.3);
    evidence.atMost(medianWidth(whole, beats) / sampling_.rate, 0.055);
    return evidence;
  }

  /// Large bumps to one side, of a tenth of a second or so. With no scalp to go by, they must be
  /// larger than any evoked response.
  [[nodiscard]] Evidence blink() const {
    Course course = columnOf(courses_.smooth, column_);
    const double skewness = turnUpright(course);
    const double background = backgroundOf(course);
    const Index reach = sampling_.rowsIn(0.15);
    const Course heights = valuesAt(course, peaksOf(course, reach, 3 * background));
    // The two tallest may be accidents.
    const double tall = quantile(
        heights,
        std::max(0.0, 1 - 2.0 / std::max<double>(2, static_cast<double>(heights.size()) - 1)));
    const Indices blinks = peaksOf(course, reach, std::max(3 * background, 0.4 * tall));
    const double height = median(valuesAt(course, blinks));
    const double width = medianWidth(course, blinks) / sampling_.rate;
    Evidence evidence{.frequency = static_cast<double>(blinks.size()) / seconds_};
    evidence.atLeast(static_cast<double>(blinks.size()), eyes_ ? 1.5 : 2.5);
    evidence.atLeast(skewness, eyes_ ? 0.7 : 1);
    evidence.atLeast(height / background, eyes_ ? 3.5 : 4.5);
    evidence.atLeast(height * gain_, eyes_ ? 1.5 : 3);
    evidence.atLeast(width, 0.05);
    evidence.atMost(width, 0.35);
    evidence.atMost(rise(), kMuscleRise);  // A clenched jaw has bumps too.
    if (eyes_) evidence.atLeast(eyes_->vertical, 0.65);
    return evidence;
  }

  /// Slow but for sudden steps. The brain's slow waves can be frontal too, but have no steps, and
  /// are not opposite at the two temples.
  [[nodiscard]] Evidence eyeMovement() const {
    const Course course = columnOf(courses_.smooth, column_);
    const auto [steps, jolts] = countSteps(course);
    Evidence evidence{.frequency = steps / seconds_};
    evidence.atLeast(steps, std::max(3.5, seconds_ / 10));
    evidence.atLeast(steps / jolts, eyes_ ? 0.3 : 0.5);
    if (eyes_) {
      evidence.margin = std::max(evidence.margin, eyes_->horizontal / 0.9);
      evidence.atLeast(eyes_->either, 0.75);
    }
    evidence.atLeast(secondGain_ / gain_, 0.25);  // A loose electrode has steps too.
    evidence.atLeast(power(0, 5) / power(0, 30), 0.6);
    evidence.atLeast(std::sqrt(power(0, 30)) * gain_, 0.4);
    return evidence;
  }

  /// Broad power at high frequencies. An amplifier's own noise has that too, but it neither rises
  /// with frequency nor comes in bursts.
  [[nodiscard]] Evidence muscle() const {
    if (sampling_.rate < 100) return {0};
    Course sizes;
    for (const Range range : Blocks{courses_.fast.rows(), sampling_.rowsIn(0.25)}) {
      float squares = 0;
      for (Index t = range.first; t < range.end(); ++t)
        squares += square(courses_.fast(t, column_));
      sizes.push_back(std::sqrt(squares));
    }
    Evidence evidence;
    evidence.atLeast(quantile(sizes, 0.98) / median(sizes), 3);
    evidence.atLeast(rise(), kMuscleRise);
    const double overAlpha = median(densities(25, top())) / median(densities(4, 13));
    evidence.margin = std::max(evidence.margin, overAlpha / 1.7);
    evidence.atLeast(std::sqrt(power(20, top())) * gain_, 0.25);
    return evidence;
  }

 private:
  static constexpr double kMuscleRise = 0.25;

  /// Above this frequency, a recorder's own low-pass may set in.
  [[nodiscard]] double top() const { return std::min(90.0, 0.4 * sampling_.rate); }

  /// The density above 30 Hz, hum aside, over that of the brain's band.
  [[nodiscard]] double rise() const { return median(densities(30, top())) / (power(2, 20) / 18); }

  [[nodiscard]] Course densities(double from, double to) const {
    const auto& [binWidth, density] = courses_.spectrum;
    Course values;
    for (Index i = 0; i < density.rows(); ++i) {
      const double hertz = binWidth * static_cast<double>(i);
      if (hertz >= from && hertz < to) values.push_back(static_cast<float>(density(i, column_)));
    }
    return values;
  }

  [[nodiscard]] double power(double from, double to) const {
    double sum = 0;
    for (const float density : densities(from, to)) sum += density;
    return sum * courses_.spectrum.binWidth;
  }

  /// A jolt is a sudden change, and a step is a jolt that is not at once taken back.
  [[nodiscard]] std::pair<double, double> countSteps(const Course& course) const {
    const Index lag = sampling_.rowsIn(0.04);
    const Index reach = sampling_.rowsIn(0.15);
    Course changes;
    Course sizes;
    for (Index t = lag; t < std::ssize(course); ++t) {
      changes.push_back(course[t] - course[t - lag]);
      sizes.push_back(std::abs(changes.back()));
    }
    const Indices jolts = peaksOf(sizes, reach, 4.5 * backgroundOf(sizes));
    double steps = 0;
    for (const Index jolt : jolts) {
      bool stays = true;
      for (Index t = std::max<Index>(jolt - reach, 0);
           t < std::min(jolt + reach, std::ssize(changes)); ++t) {
        stays &= changes[t] / changes[jolt] > -0.5F;
      }
      steps += stays ? 1 : 0;
    }
    return {steps, static_cast<double>(jolts.size())};
  }

  const Courses& courses_;
  Index column_;
  const Sampling& sampling_;
  double seconds_;
  std::optional<EyeLikeness> eyes_;
  double gain_ = 0;  // Its largest weight, and the next, in units of a usual channel's size.
  double secondGain_ = 0;
};

/// The kinds that are surest come first.
void judge(const Suspect& suspect, Index component, double leastHum, Artifacts& found) {
  const auto marks = [&](ArtifactKind kind, const Evidence& evidence) {
    if (!(evidence.margin >= 1)) return false;
    found.push_back({component, kind, 1 - 0.5 / square(evidence.margin), evidence.frequency});
    return true;
  };
  using enum ArtifactKind;
  if (marks(kLine, suspect.line(leastHum)) || marks(kHeart, suspect.heart()) ||
      marks(kBlink, suspect.blink()) || marks(kEyeMovement, suspect.eyeMovement())) {
    return;
  }
  marks(kMuscle, suspect.muscle());
}

}  // namespace

Artifacts findArtifacts(const Ica& model, const PreparedEeg& recording, const Matrix& places,
                        double leastHum) {
  constexpr Index kAtOnce = 8;
  if (recording.goodChannels.empty()) return {};
  const Blocks groups{model.unmixing.rows(), kAtOnce};
  Artifacts found;
  for (const Range group : groups) {
    Rows<float> filters(group.count, model.unmixing.cols());
    for (Index i = 0; i < filters.size(); ++i) {
      filters(i) = static_cast<float>(model.unmixing(group.first * filters.cols() + i));
    }
    const Courses courses(rowProducts<float>(recording.rows, filters), recording.sampling);
    for (Index i = 0; i < group.count; ++i) {
      const Index component = group.first + i;
      judge(Suspect(courses, i, recording, model, component, places), component, leastHum, found);
    }
  }
  return found;
}

}  // namespace lf

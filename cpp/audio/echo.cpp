// A long recording is cut into stretches, and each is fitted by itself. That bounds the memory, and
// follows a room that changes slowly.
#include "audio/echo.h"

#include "audio/dropouts.h"
#include "audio/echo_path.h"
#include "linalg/simd.h"

namespace lf {
namespace {

constexpr double kStretchSeconds = 24;
constexpr double kFadeSeconds = 0.02;
/// How far a leap in the delay may be from where it was found.
constexpr double kLeapDoubtSeconds = 0.8;
/// The first stretch looks for the delay about this one, and each later one about the last found.
constexpr double kUsualDelay = 0.25;
/// The played sound that a stretch can need before and after it: the search, and the reverberation.
constexpr double kSecondsBefore = 1.4;
constexpr double kSecondsAfter = 0.7;

/// With zeros outside the sound.
Rows<float> readPart(const SoundSource& source, Range range) {
  Rows<float> part = Rows<float>::Zero(1, range.count);
  const Index first = std::max<Index>(range.first, 0);
  const Index end = std::min(range.end(), source.length);
  if (first < end) source.read({first, end - first}, &part(0, first - range.first));
  for (Index i = first; i < end; ++i) {
    const double sample = part(0, i - range.first);
    if (std::isfinite(sample)) continue;
    refuse("non-finite", "Sample ", i, " of ", source.name, " is ", sample,
           ". Samples must be finite.");
  }
  return part;
}

/// Brings it to a peak of 1, and gives the peak that it had.
float normalize(Rows<float>& signal) {
  float peak = 0;
  for (const float sample : std::span(signal.data(), signal.size()))
    peak = simd::larger(peak, std::abs(sample));
  if (peak == 0) return 0;
  for (float& sample : std::span(signal.data(), signal.size())) sample /= peak;
  return peak;
}

/// The energy of sound before and after the echo is taken out.
struct Energies {
  double before = 0;
  double after = 0;

  /// At most 100 dB, and 0 for silence.
  [[nodiscard]] double decibels() const {
    return before > 0 ? 10 * std::log10(before / std::max(after, 1e-10 * before)) : 0;
  }
};

class Canceller {
 public:
  Canceller(const SoundSource& played, double sampleRate)
      : played_(played), sampleRate_(sampleRate), delay_(kUsualDelay * sampleRate) {}

  /// Of a stretch that begins at sample `first`. It is silent if none was heard.
  Rows<float> echoIn(const Rows<float>& heard, Index first) {
    const Index before = samplesIn(kSecondsBefore);
    const Range context{first - static_cast<Index>(delay_) - before,
                        before + heard.size() + samplesIn(kSecondsAfter)};
    Stretch stretch{heard, readPart(played_, context), sampleRate_,
                    findDropouts(heard, sampleRate_)};
    const float peak = normalize(stretch.heard);
    Rows<float> echo = Rows<float>::Zero(1, heard.size());
    if (peak == 0 || normalize(stretch.played) == 0) return echo;
    const auto [path, leap] = learnEchoPath(stretch, kSecondsBefore);
    if (leap > 0) {
      stretch = {};
      echoAroundLeap(echo, heard, first, samplesIn(leap));
    }
    if (!path) return echo;
    simd::addScaled(echo.data(), peak, predictEcho(stretch, *path).data(), echo.size());

    const auto [offset, drift] = path->timing;
    const double delay = static_cast<double>(first - context.first) - offset * sampleRate_;
    delay_ = delay + drift * static_cast<double>(heard.size());
    if (!isHeard_) {
      result_.delay = std::round(delay - drift * static_cast<double>(first));
      result_.drift = 1e6 * drift;
    }
    isHeard_ = true;
    return echo;
  }

  /// Takes the echo out of the first `count` samples, and notes what that did.
  void subtract(Rows<float>& sound, const Rows<float>& echo, Index count) {
    Energies stretch;
    for (const Range block : Blocks{count, samplesIn(0.25)}) {
      Energies own;
      for (Index i = block.first; i < block.end(); ++i) {
        own.before += square<double>(sound(0, i));
        sound(0, i) -= echo(0, i);
        own.after += square<double>(sound(0, i));
      }
      if (block.count == samplesIn(0.25))
        result_.peakReduction = std::max(result_.peakReduction, own.decibels());
      stretch = {stretch.before + own.before, stretch.after + own.after};
    }
    total_ = {total_.before + stretch.before, total_.after + stretch.after};
    result_.report.trace.push_back(stretch.decibels());
  }

  [[nodiscard]] const Report& report() const { return result_.report; }

  EchoRemoval finish() {
    result_.reduction = total_.decibels();
    result_.report.reason = "schedule";
    if (!isHeard_) {
      result_.report.warn(
          "no-echo",
          "The played sound was not found in the recording, which comes back unchanged. It may"
          " have gone to headphones, been cancelled already, or come more than 500 ms late.");
    }
    return std::move(result_);
  }

  [[nodiscard]] Index samplesIn(double seconds) const {
    return static_cast<Index>(std::round(seconds * sampleRate_));
  }

 private:
  /// Fits each side a little past the leap, and changes over where that leaves the least.
  void echoAroundLeap(Rows<float>& echo, const Rows<float>& heard, Index first, Index leap) {
    const Index reach = samplesIn(kLeapDoubtSeconds);
    const Index start = leap - reach;
    const auto part = [&](Index from, Index to) {
      Rows<float> samples(1, to - from);
      std::copy_n(&heard(0, from), to - from, samples.data());
      return echoIn(samples, first + from);
    };
    const Rows<float> early = part(0, leap + reach);
    const Rows<float> late = part(start, heard.size());
    Index change = start;
    double excess = 0;
    for (Index i = start; i < early.size(); ++i) {
      excess += square(heard(0, i) - early(0, i)) - square(heard(0, i) - late(0, i - start));
      if (excess > 0) continue;
      excess = 0;
      change = i;
    }
    std::copy_n(late.data(), late.size(), &echo(0, start));
    std::copy_n(early.data(), change, echo.data());
  }

  const SoundSource& played_;
  double sampleRate_;
  double delay_;  // Expected of the next stretch, in samples.
  bool isHeard_ = false;
  Energies total_;
  EchoRemoval result_;
};

}  // namespace

EchoRemoval removeEcho(const SoundSource& recording, const SoundSource& played, double sampleRate,
                       const std::function<void(Range, const float*)>& write,
                       const std::function<void(const Progress&)>& onProgress) {
  Canceller canceller(played, sampleRate);
  const Index length = recording.length;
  const Index count = divideRoundingUp(length, canceller.samplesIn(kStretchSeconds));
  const Index fade = canceller.samplesIn(kFadeSeconds);
  std::vector<float> overlap;  // The last stretch's echo, where it reaches into this one.
  for (const Range range : Blocks{length, divideRoundingUp(length, count)}) {
    Rows<float> sound =
        readPart(recording, {range.first, std::min(range.count + fade, length - range.first)});
    Rows<float> echo = canceller.echoIn(sound, range.first);
    for (Index i = 0; i < std::ssize(overlap); ++i)
      echo(0, i) +=
          (overlap[i] - echo(0, i)) * (1 - static_cast<float>(i) / static_cast<float>(fade));
    overlap.assign(echo.data() + range.count, echo.data() + echo.size());
    canceller.subtract(sound, echo, range.count);
    write(range, sound.data());
    const Report& report = canceller.report();
    onProgress({report.iterations(), report.trace.back(),
                report.iterations() / static_cast<double>(count)});
  }
  return canceller.finish();
}

}  // namespace lf

#include "audio/separate.h"

#include "audio/demixing.h"
#include "audio/instantaneous.h"
#include "audio/room.h"
#include "audio/sound_check.h"
#include "linalg/conventions.h"

namespace lf {
namespace {

constexpr Index kMostFrames = 400;  // To judge by.
constexpr auto kNeedsTwo =
    " Separation works on the differences between microphones, so it needs two different channels,"
    " and one more for each further source.";

/// By elimination: a channel counts unless earlier ones explain all of it that 16 bits would keep.
Indices differentSignals(const Matrix& covariance, double silence) {
  Matrix rest = covariance;
  Indices different;
  for (Index p = 0; p < rest.rows(); ++p) {
    if (covariance(p, p) <= silence || rest(p, p) <= 5e-8 * covariance(p, p)) continue;
    different.push_back(p);
    for (Index a = p + 1; a < rest.rows(); ++a) {
      for (Index b = p + 1; b < rest.rows(); ++b)
        rest(a, b) -= rest(a, p) * rest(p, b) / rest(p, p);
    }
  }
  return different;
}

// The bar is far above rounding in float: a mono recording saved as 16-bit stereo has channels
// that differ by dither alone. Spare channels may be silent or the same, and are then left out.
Indices requireDifferentChannels(const Matrix& covariance, Index sources) {
  const Index count = covariance.rows();
  double silence = 0;
  for (Index c = 0; c < count; ++c) silence = std::max(silence, 1e-7 * covariance(c, c));
  Indices different = differentSignals(covariance, silence);
  const Index rank = std::ssize(different);
  const bool hasSpare = sources < count && rank >= sources;
  for (Index c = 0; c < (hasSpare ? 1 : count); ++c) {
    if (covariance(c, c) <= silence) refuse("rank", "Channel ", c, " is silent.", kNeedsTwo);
    for (Index other = 0; other < c; ++other) {
      if (square(covariance(c, other)) < (1 - 1e-6) * covariance(c, c) * covariance(other, other))
        continue;
      refuse("rank", "Channels ", other, " and ", c,
             " are the same signal, as in a mono recording saved as stereo.", kNeedsTwo);
    }
  }
  if (rank < sources)
    refuse("rank", "The ", count, " channels hold only ", rank, " different signals.", kNeedsTwo);
  return different;
}

void warnOfClicks(Report& report, const std::vector<Range>& clicks) {
  if (clicks.empty()) return;
  report.warn("glitches", text("The sources leave out ", clicks.size(),
                               clicks.size() > 1 ? " clicks" : " click",
                               ", far above all other sound. The first is at sample ",
                               std::ranges::min(clicks, {}, &Range::first).first, "."));
}

Mixing detectMixing(const Recording& recording) {
  Stft stft(SoundCheck::kFrameSeconds, recording.sampleRate());
  DelayEvidence evidence(recording.channels(), stft, 1);
  recording.analyse(stft, recording.spacedFrames(stft, kMostFrames),
                    [&](const Spectra& spectra) { evidence.add(spectra); });
  return evidence.score() > DelayEvidence::kScoreOfRoom ? Mixing::kRoom : Mixing::kInstantaneous;
}

/// The first source is the first channel, and the others are silent.
void passOn(Recording& recording, Index sources) {
  for (const Range stretch : recording.stretches()) {
    Rows<float> samples = Rows<float>::Zero(sources, stretch.count);
    std::copy_n(recording.read(stretch).data(), stretch.count, samples.data());
    recording.write(std::move(samples));
  }
}

/// How alike the two most alike sources swell and fade: the correlation of their magnitudes over
/// time, in bands of 250 Hz. Frames count by their loudness, since shared pauses show nothing.
double greatestLikeness(const Recording& sources) {
  constexpr Index kBinsPerBand = 32;
  Stft stft(2 * SoundCheck::kFrameSeconds, sources.sampleRate());
  const Index n = sources.channels();
  const Index bands = std::min<Index>(16, stft.bins() / kBinsPerBand - 1);
  // For each band, Σ weight · m mᵀ, where m is the magnitudes and then a 1.
  Matrix sums = Matrix::Zero(bands * (n + 1), n + 1);
  Vector m(n + 1);
  m[n] = 1;
  sources.analyse(stft, sources.spacedFrames(stft, kMostFrames), [&](const Spectra& spectra) {
    for (Index band = 0; band < bands; ++band) {
      double weight = 0;
      for (Index k = 0; k < n; ++k) {
        const std::complex<float>* values = &spectra(k, 8 + band * kBinsPerBand);
        double power = 0;
        for (Index f = 0; f < kBinsPerBand; ++f) power += std::norm(values[f]);
        weight += m[k] = std::sqrt(power);
      }
      for (Index i = 0; i < square(n + 1); ++i)
        sums.data()[band * square(n + 1) + i] += weight * m[i / (n + 1)] * m[i % (n + 1)];
    }
  });
  double greatest = 0;
  for (Index a = 1; a < n; ++a) {
    for (Index b = 0; b < a; ++b) {
      double shared = 0;
      double most = 1e-300;
      for (Index at = 0; at < sums.rows(); at += n + 1) {
        const auto covariance = [&](Index i, Index j) {
          return sums(at + i, j) - sums(at + n, i) * sums(at + n, j) / (sums(at + n, n) + 1e-300);
        };
        shared += covariance(a, b);
        // Steady sounds hardly vary, and then the way that they do means nothing.
        most += std::sqrt((covariance(a, a) + 0.02 * sums(at + a, a)) *
                          (covariance(b, b) + 0.02 * sums(at + b, b)));
      }
      greatest = std::max(greatest, shared / most);
    }
  }
  return greatest;
}

/// Returns whether the sources can be called separated, and warns if not.
bool judgeResult(const Recording& sources, const Doubts& doubts, Report& report) {
  if (doubts.likeNoise > 1) {
    report.warn("gaussian-sources",
                text(doubts.likeNoise, " of the ", sources.channels(),
                     " sources are as steady as noise. Sounds are told apart by how they swell and"
                     " fade, as voices do, so those may still be mixed."));
    return false;
  }
  // Someone who looks in for a minute does not spoil an hour.
  if (doubts.crowdedShare > 0.25) {
    report.warn("not-separated",
                "The sources are not separated: sound comes from more places than there are"
                " microphones, so some talkers share a source. Each needs a microphone.");
    return false;
  }
  if (doubts.onlyNoise) {
    report.warn("not-separated",
                "The sources are not separated: what tells them apart is hardly louder than the"
                " microphones' noise. There may be fewer sounds than sources, or microphones too"
                " close together.");
    return false;
  }
  // Instruments may keep time with one another, so a little likeness alone proves nothing.
  if (greatestLikeness(sources) < (doubts.tooFewSounds || !report.converged ? 0.1 : 0.4))
    return true;
  report.warn("not-separated",
              "The sources are not separated: two of them swell and fade together. There may be"
              " fewer sounds than sources, more sounds than microphones, or too much echo.");
  return false;
}

}  // namespace

SoundVerdict checkSound(const Recording& recording, const Headway& headway) {
  constexpr Index kFramesAtATime = 16;
  Stft stft(SoundCheck::kFrameSeconds, recording.sampleRate());
  SoundCheck check(recording.channels(), stft, recording.scale());
  const FrameStarts frames = recording.spacedFrames(stft, recording.length());
  for (const Range run : Blocks{frames.count, kFramesAtATime}) {
    if (check.isSettled()) break;
    recording.analyse(stft, {run.first * frames.hop, frames.hop, run.count},
                      [&](const Spectra& spectra) { check.add(spectra); });
    // Sound that is soon settled has all its work still ahead.
    if (check.isMono() || check.isFaint())
      headway.reach(static_cast<double>(run.end()) / static_cast<double>(frames.count));
  }
  return {check.isFaint(), check.isMono()};
}

Separation separate(const Tracks& tracks, const SeparationOptions& options,
                    const std::function<void(const Progress&)>& onProgress) {
  Separation result{{}, options.mixing, false, {}};
  Report& report = result.report;
  const Headway headway([&](double fraction) {
    const double objective = report.trace.empty() ? 0 : report.trace.back();
    if (onProgress) onProgress({report.iterations(), objective, fraction});
  });
  // One source is the louder of two, since a source is known by how it differs from another.
  const Index wanted = options.nSources.value_or(tracks.count);
  const Index sources = std::max<Index>(wanted, 2);
  Recording recording(tracks, options.sampleRate, headway.stage(0, 0.02));
  recording.keep(requireDifferentChannels(recording.covariance(), sources));
  warnOfClicks(report, recording.clicks());
  const auto [faint, mono] = checkSound(recording, headway.stage(0.02, 0.05));
  recording.matchGains();
  if (result.mixing == Mixing::kAuto) result.mixing = detectMixing(recording);

  Doubts doubts;
  if (faint || mono) {
    passOn(recording, sources);
    report.warn(faint ? "faint" : "mono",
                text(faint ? "The recording holds only faint, steady noise."
                           : "The channels hold one sound and a little noise, as a mono recording"
                             " saved as stereo does.",
                     " Nothing was separated: the first source is the first channel."));
  } else if (result.mixing == Mixing::kInstantaneous) {
    doubts = separateInstantaneous(recording, sources, report, headway.stage(0.05, 0.98));
  } else if (recording.channels() <= kMostRoomChannels) {
    doubts = separateInRoom(recording, sources, report, headway.stage(0.05, 0.98));
  } else {
    refuse("too-large", "Separation in a room takes at most ", kMostRoomChannels,
           " channels, and got ", tracks.count, ".");
  }
  result.order = descendingOrder(recording.finish());
  result.separated = !faint && !mono && (wanted == 1 || judgeResult(recording, doubts, report));
  result.order.resize(wanted);
  return result;
}

}  // namespace lf

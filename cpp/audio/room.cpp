#include "audio/room.h"

#include "audio/alignment.h"
#include "audio/room_model.h"

namespace lf {
namespace {

// A fixed schedule: more rounds than these gained nothing, in any of the rooms tried.
constexpr int kVectorRounds = 10;
constexpr int kAlignments = 2;
constexpr int kLocalRounds = 5;  // After each alignment.
constexpr float kLocalOverallShare = 0.005F;

/// A frame should outlast the echoes, but each frequency needs enough frames to learn from.
double frameSeconds(double duration) { return std::min(0.512, 0.162 * std::sqrt(duration)); }

/// Of a long recording, it learns from evenly spaced frames.
RoomModel observe(const Rows<float>& channels, const Stft& stft) {
  constexpr Index kMostFrames = 400;
  constexpr Index kMostValues = 1 << 23;
  const Index most =
      std::clamp<Index>(kMostValues / stft.bins() / channels.rows(), 64, kMostFrames);
  const Index span = channels.cols() + stft.hop();
  const Index hop = std::max(stft.hop(), divideRoundingUp(span, most));
  const Index frames = roundUp(divideRoundingUp(span, hop), 4);
  RoomModel model(channels.rows(), stft.bins(), frames, stft.binWidth());
  analyseFrames(stft, channels, {-2 * stft.hop(), hop, frames},
                [&](Index first, std::span<const Spectra> run) { model.setFrames(first, run); });
  return model;
}

/// Returns the mean share of power that changed source.
double updateAll(RoomModel& model, float overallShare) {
  model.measureOverall();
  const Blocks groups{model.bands().count(), 8};
  Vector changes = Vector::Zero(groups.count());
  forEachBlockApart(groups, [&](Range group) {
    Rows<float> weights = model.makeScratch();
    double change = 0;
    for (Index band = group.first; band < group.end(); ++band) {
      change += model.update(band, overallShare, weights);
    }
    changes[group.first / groups.size] = change;
  });
  return changes.sum() / static_cast<double>(model.bands().total);
}

Rows<float> filterAll(const RoomModel& model, const Rows<float>& channels, const Stft& stft) {
  constexpr Index kOverlap = 3;  // A frame reaches into this many later ones.
  Rows<float> sources = Rows<float>::Zero(channels.rows(), channels.cols());
  const Index frames = divideRoundingUp(channels.cols(), stft.hop()) + kOverlap;
  forEachBlockApart({frames, std::max(kOverlap, frames / 64)}, [&](Range run) {
    Stft own = stft;
    Spectra spectra(channels.rows(), stft.bins());
    Spectra filtered(channels.rows(), stft.bins());
    for (Index t = run.first; t < run.end(); ++t) {
      const Index start = (t - kOverlap) * stft.hop();
      own.analyse(spectra, channels, start);
      model.filter(filtered, spectra);
      own.synthesize(sources, filtered, start);
    }
  });
  return sources;
}

}  // namespace

Rows<float> separateInRoom(const Rows<float>& channels, double sampleRate, Report& report,
                           const std::function<void(const Progress&)>& onProgress) {
  const Stft stft(frameSeconds(static_cast<double>(channels.cols()) / sampleRate), sampleRate);
  RoomModel model = observe(channels, stft);
  const auto round = [&](float overallShare) {
    report.trace.push_back(updateAll(model, overallShare));
    const double fraction =
        report.iterations() / (kVectorRounds + kAlignments * kLocalRounds + 2.0);
    if (onProgress) onProgress({report.iterations(), report.trace.back(), fraction});
  };
  for (int i = 0; i < kVectorRounds; ++i) round(1);
  Alignment alignment(model.guidingBins(), stft.binWidth());
  for (int stage = 0; stage < kAlignments; ++stage) {
    alignment.run(model.guidingBins());
    for (int i = 0; i < kLocalRounds; ++i) round(kLocalOverallShare);
  }
  report.reason = "schedule";
  if (const Index steady = model.steadySources(); steady > 1) {
    report.warn(
        "gaussian-sources",
        text(steady, " of the ", channels.rows(),
             " sources are as steady as noise. In a room, sounds are told"
             " apart by how they swell and fade, as voices do, so those may still be mixed."));
  }
  parallelFor(model.bands().count(), [&](Index band) { model.publish(band); });
  return filterAll(model, channels, stft);
}

}  // namespace lf

#include "eeg/components.h"

#include "stats/whitening.h"

namespace lf {
namespace {

double secondsOf(const PreparedEeg& recording) {
  return static_cast<double>(recording.rows.rows()) / recording.sampling.rate;
}

/// With a `notch`, the fit sees neither the hum nor the ringing that a notch leaves at the ends.
Fitted<Ica> fitGoodChannels(const PreparedEeg& recording, const std::vector<double>& notch,
                            IcaOptions options, const Observer<Ica>& observer) {
  const std::function<Rows<float>()> copy = [&] {
    Rows<float> rows = recording.rows;
    for (const Indices* bad : {&recording.flatChannels, &recording.wildChannels}) {
      for (const Index j : *bad) {
        for (Index t = 0; t < rows.rows(); ++t) rows(t, j) = 0;
      }
    }
    if (notch.empty()) return rows;
    return recording.sampling.bandOf(std::move(rows), 0, 40, notch);
  };
  Rows<float> rows = copy();
  if (!options.nComponents) {
    // With fewer than about 4 k² samples, ICA makes up sources that are single bumps. Samples that
    // come faster than the brain changes add nothing.
    const double samples = secondsOf(recording) * std::min(recording.sampling.rate, 200.0);
    options.nComponents = std::min(Whitening(momentsOf<float>(rows)).rank(),
                                   static_cast<Index>(std::sqrt(samples / 4)));
  }
  return fitIca<float>(std::move(rows), copy, options, observer);
}

// ICA's other warnings are of what is usual in EEG: a common reference, and Gaussian background.
void rewriteWarnings(Report& report, const PreparedEeg& recording) {
  std::erase_if(report.warnings, [](const Warning& it) { return it.code != "not-converged"; });
  for (const bool isFlat : {true, false}) {
    const Indices& channels = isFlat ? recording.flatChannels : recording.wildChannels;
    if (channels.empty()) continue;
    report.warn("bad-channels",
                text(isFlat ? "Flat" : "Far larger than the other channels",
                     ", and so left out of the fit and unchanged: ", nameColumns(channels), "."));
  }
  std::string times;
  for (std::size_t i = 0; i < std::min<std::size_t>(recording.badStretches.size(), 5); ++i) {
    const Range stretch = recording.badStretches[i];
    const auto second = [&](Index row) {
      return static_cast<Index>(std::rint(static_cast<double>(row) / recording.sampling.rate));
    };
    times += text(i > 0 ? ", " : "", second(stretch.first), " to ", second(stretch.end()), " s");
  }
  if (times.empty()) return;
  report.warn("bad-stretches", text("Wild or flat, and so left out of the fit: ", times,
                                    recording.badStretches.size() > 5 ? " and more." : "."));
}

void requireEnough(const PreparedEeg& recording) {
  if (secondsOf(recording) < 5) {
    refuse("shape", "At least 5 s of EEG that is neither flat nor wild are needed, and there are ",
           secondsOf(recording), " s. Rows are samples, and sampleRate is in hertz.");
  }
  if (recording.goodChannels.size() < 2) {
    refuse("rank", "At least 2 channels that are neither flat nor wild are needed, not ",
           recording.goodChannels.size(), ".");
  }
}

}  // namespace

EegComponents learnComponents(const PreparedEeg& recording, PreparedEeg& judged,
                              const Matrix& places, const IcaOptions& options,
                              const Observer<Ica>& observer) {
  requireEnough(recording);
  Fitted<Ica> fitted = fitGoodChannels(recording, {}, options, duringStage(observer, 0.05, 0.85));
  Artifacts artifacts = findArtifacts(fitted.model, judged, places);
  Index lines = 0;
  double mains = 0;
  for (const Artifact& artifact : artifacts) {
    if (artifact.kind == ArtifactKind::kLine && lines++ == 0) mains = artifact.frequency;
  }
  // Strong hum takes a component for each of its phases, which a headset cannot spare. Those that
  // are learned without it all carry some, and give up just that.
  if (lines > 1 && 6 * lines > fitted.model.unmixing.rows()) {
    const std::vector<double> notch = recording.sampling.harmonicsOf(mains);
    fitted = fitGoodChannels(recording, notch, options, duringStage(observer, 0.85, 0.95));
    artifacts = findArtifacts(fitted.model, judged, places, 0.05);
    std::erase_if(artifacts, [](const Artifact& it) { return it.kind != ArtifactKind::kLine; });
    judged.rows = judged.sampling.bandOf(std::move(judged.rows), 0, 0, notch);
    for (const Artifact& other : findArtifacts(fitted.model, judged, places, kInfinity)) {
      artifacts.push_back(other);
    }
  }
  rewriteWarnings(fitted.report, recording);
  return {std::move(fitted), std::move(artifacts)};
}

}  // namespace lf

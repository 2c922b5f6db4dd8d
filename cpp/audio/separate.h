// Blind separation of a recording, from judging the sound to judging the result.
#pragma once

#include "audio/delays.h"
#include "audio/recording.h"

namespace lf {

struct SeparationOptions {
  double sampleRate = 0;
  Mixing mixing = Mixing::kAuto;
  std::optional<Index> nSources;  ///< By default, as many as channels.
};

struct Separation {
  Indices order;  ///< The tracks that now hold the sources, loudest first.
  Mixing mixing;
  bool separated;
  Report report;
};

/// Overwrites the first tracks with the sources, each as the first channel has it.
Separation separate(const Tracks& tracks, const SeparationOptions& options,
                    const std::function<void(const Progress&)>& onProgress);

struct SoundVerdict {
  bool faint;
  bool mono;
};

/// Of any number of channels. It hears only as much as it takes to be sure.
SoundVerdict checkSound(const Recording& recording, const Headway& headway);

}  // namespace lf

// Blind separation of a recording into as many sources as it has channels.
#pragma once

#include "audio/delays.h"
#include "runtime/report.h"

namespace lf {

struct SeparationOptions {
  double sampleRate = 0;
  Mixing mixing = Mixing::kAuto;
  Seed seed = kDefaultSeed;
};

struct Separation {
  Rows<float> sources;  ///< One per row, as the first channel has it, loudest first.
  Mixing mixing;
  Report report;
};

/// One channel per row.
Separation separate(Rows<float> channels, const SeparationOptions& options,
                    const std::function<void(const Progress&)>& onProgress);

}  // namespace lf

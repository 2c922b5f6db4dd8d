// Learns an EEG's components on its high-passed copy, and marks the artefacts among them.
#pragma once

#include "eeg/artifacts.h"
#include "ica/ica.h"

namespace lf {

struct EegComponents {
  Fitted<Ica> fitted;  ///< Of all the channels. The bad ones have weights of 0.
  Artifacts artifacts;
};

/// `places` is as in scalp.h, or empty.
EegComponents learnComponents(PreparedEeg& recording, const Matrix& places, IcaOptions options,
                              const Observer<Ica>& observer);

/// Refuses a recording of which less than `seconds` is usable.
void requireSeconds(const PreparedEeg& recording, double seconds);

}  // namespace lf

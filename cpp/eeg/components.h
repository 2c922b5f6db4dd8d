// Learns an EEG's components on its high-passed copy, and marks the artefacts among them.
#pragma once

#include "eeg/artifacts.h"
#include "ica/ica.h"

namespace lf {

struct EegComponents {
  Fitted<Ica> fitted;  ///< Of all the channels. The bad ones have weights of 0.
  Artifacts artifacts;
};

/// Fits `recording`, and judges the components on `judged`, which may be the same and is used up.
/// `places` is as in scalp.h, or empty.
EegComponents learnComponents(const PreparedEeg& recording, PreparedEeg& judged,
                              const Matrix& places, const IcaOptions& options,
                              const Observer<Ica>& observer);

}  // namespace lf

// Takes artefacts out of unfiltered rows. No component is pure, so of each only the part goes that
// its kind of artefact can account for.
#pragma once

#include "eeg/artifacts.h"

namespace lf {

/// Writes `raw`, less the artefacts, to `cleaned`.
void removeArtifacts(const Ica& model, const Artifacts& artifacts, const Sampling& sampling,
                     const Tape& raw, const Tape& cleaned);

}  // namespace lf

// Separating a recording in which sound reached all channels at once: x = A s.
#pragma once

#include "audio/recording.h"

namespace lf {

/// Writes the sources as the first channel has them. The objective is the greatest share of power
/// that changed source in that sweep.
Doubts separateInstantaneous(Recording& recording, Index sources, Report& report,
                             const Headway& headway);

}  // namespace lf

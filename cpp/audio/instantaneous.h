// Separating a recording in which sound reached all channels at once: x = A s.
#pragma once

#include "audio/recording.h"

namespace lf {

/// Writes the sources as the first channel has them, and returns how many of them are too like
/// steady noise to be told apart. The objective is the share of power that changed source.
Index separateInstantaneous(Recording& recording, Index sources, Report& report,
                            const Headway& headway);

}  // namespace lf

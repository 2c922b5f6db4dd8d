// Separating a whole recording made in a room.
#pragma once

#include "audio/recording.h"

namespace lf {

/// Writes the sources as the first channel has them. The objective is the mean share of power that
/// changed source in that round.
Doubts separateInRoom(Recording& recording, Index sources, Report& report, const Headway& headway);

}  // namespace lf

// Separating a whole recording made in a room.
#pragma once

#include "runtime/report.h"

namespace lf {

/// One signal per row. Gives the sources as the first channel has them. The objective is the mean
/// share of power that changed source in that round.
Rows<float> separateInRoom(const Rows<float>& channels, double sampleRate, Report& report,
                           const std::function<void(const Progress&)>& onProgress);

}  // namespace lf

// A click is no source. Unmixing would amplify it, and in a room smear it over a whole frame.
#pragma once

#include "runtime/parallel.h"

namespace lf {

/// Replaces the gap with a straight line in every channel, which keeps the mixture what it was.
void bridge(Rows<float>& channels, Range gap);

/// Bridges and returns each of the few bursts that last under 5 ms and stand far above all other
/// sound. The channels, one per row, have mean zero.
std::vector<Range> removeClicks(Rows<float>& channels, double sampleRate);

}  // namespace lf

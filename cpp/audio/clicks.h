// A click is no source. Unmixing would amplify it, and in a room smear it over a whole frame.
#pragma once

#include "runtime/types.h"

namespace lf {

/// Bridges each of the few bursts that last under 5 ms and stand far above all other sound, with a
/// straight line in every channel, which keeps the mixture what it was. The channels, one per row,
/// have mean zero. Returns where the clicks began, in order.
Indices removeClicks(Rows<float>& channels, double sampleRate);

}  // namespace lf

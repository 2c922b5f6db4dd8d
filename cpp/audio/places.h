// How many places the sound comes from. Where a sound has just begun, only its direct path has
// reached the microphones, so the frequencies that swell in a frame agree on its delay.
#pragma once

#include "runtime/types.h"

namespace lf {

/// At least so many talk, at once or in turns. One who shifts or moves counts once.
Index countTalkers(const Rows<float>& channels, double sampleRate);

}  // namespace lf

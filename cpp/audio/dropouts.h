// Where a recording is digitally silent: muted, gated, or short of a buffer. Nothing was heard
// there.
#pragma once

#include "runtime/parallel.h"

namespace lf {

/// The runs of zeros, in one channel, that are longer than any zero crossing.
std::vector<Range> findDropouts(const Rows<float>& signal, double sampleRate);

}  // namespace lf

// A causal fourth-order Butterworth high-pass, which removes the drift that would dominate ICA.
#pragma once

#include "runtime/types.h"

namespace lf {

/// Filters each column of x in place. `cutoff` is in cycles per sample. `state` (4 × channels)
/// carries over from the last block; if empty, the filter starts as if the first row had always
/// held.
template <class T>
void highPass(Rows<T>& x, double cutoff, Matrix& state);

}  // namespace lf

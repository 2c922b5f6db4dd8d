// log cosh is even, and measures one thing: whether a source is spikier or flatter than a Gaussian.
// It is blind to skew, and to a source that is as much the one as the other.
#pragma once

#include "ica/white_samples.h"

namespace lf {

/// The outputs of W that log cosh may have left mixed, given its sweep and the outputs that it
/// takes for Gaussian. It looks at a few thousand samples.
Indices doubtfulSources(const WhiteSamples& samples, const Matrix& w, const Sweep& sweep,
                        const Indices& gaussian);

}  // namespace lf

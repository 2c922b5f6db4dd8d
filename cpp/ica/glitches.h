// One far-off row can bend the whitening, and draw a source to itself. Such a row is a glitch, or
// else a spike of a real source.
#pragma once

#include "ica/ica_model.h"
#include "ica/white_samples.h"

namespace lf {

/// The few samples that lie far beyond all the rest, and are large enough to matter. In order.
Indices wildSamples(const WhiteSamples& samples, Index channels);

/// The rows of `directions` that hardly any other is parallel to. A source's spikes all are.
Indices loneRows(Matrix directions);

/// The sources of `tame`, but for the Gaussian ones, that `other` lacks: by more than sampling
/// allows, and than the share `slack` of their variance. They are compared on the rows that `tame`
/// was fitted to, which have this covariance.
Indices lostSources(const Ica& other, const Ica& tame, const Indices& gaussian,
                    const Matrix& covariance, double rows, double slack);

}  // namespace lf

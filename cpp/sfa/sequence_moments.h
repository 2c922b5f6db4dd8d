// What SFA needs of its features, in one pass: their covariance, and that of their steps.
#pragma once

#include "linalg/centring.h"
#include "sfa/expansion.h"
#include "stats/moments.h"

namespace lf {

struct SequenceMoments {
  Moments rows;
  Matrix steps;  ///< The mean of ż żᵀ, with no step from one sequence to the next.
};

/// `features(piece, centring)` gives the features of some consecutive rows, centred so.
SequenceMoments sequenceMoments(
    const SequenceRows& rows, Index width,
    const std::function<Matrix(Range, const Centring<double>&)>& features);

}  // namespace lf

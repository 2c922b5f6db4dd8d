// How much a component's weights over the scalp are like the field of the eyes.
#pragma once

#include "runtime/types.h"

namespace lf {

/// Absolute correlations, from 0 to 1.
struct EyeLikeness {
  double vertical;    ///< With the field of a blink, or of a glance up or down.
  double horizontal;  ///< With that of a glance to the side.
  double either;      ///< With the best blend of the two.
};

/// `places` has a row for each channel: x and y of its electrode, then of the other electrode of a
/// bipolar pair, with NaN for what is not known. The nose is at (0, 1), and the right ear at (1,
/// 0). Nothing if fewer than three of `channels` have a place.
std::optional<EyeLikeness> eyeLikeness(const Matrix& loadings, Index component,
                                       const Matrix& places, const Indices& channels);

}  // namespace lf

// Coarser copies of a plane, in which a patch sees noise that is wider than itself.
#pragma once

#include "image/picture.h"

namespace lf {

/// The means of 2 × 2 pixels. An odd edge is repeated.
Plane halved(const Plane& plane);

/// The reverse, by linear interpolation, to the size that `original` has.
Plane enlarged(const Plane& half, const Plane& original);

/// By [1 2 1] / 4 each way, with the edges repeated.
Plane blurred(Plane plane, int times = 1);

}  // namespace lf

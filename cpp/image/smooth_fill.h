#pragma once

#include "image/picture.h"

namespace lf {

/// Replaces each NaN by a smooth interpolation of the other values, of which there must be some.
void fillSmoothly(Plane& plane);

}  // namespace lf

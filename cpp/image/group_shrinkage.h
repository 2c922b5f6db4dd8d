// Coding similar patches together. A group shares one basis, its own principal axes, and each
// coefficient shrinks by λ / (λ + σ²), where λ is the group's variance along that axis: the few
// axes that the whole group uses stay, and the rest go.
#pragma once

#include "image/matching.h"
#include "image/plane_noise.h"

namespace lf {

/// The variances are measured on `guide`, an earlier estimate of the clean plane. A pixel in no
/// group takes the guide's value.
Plane shrinkGroups(const Plane& noisy, const Plane& guide, const Groups& groups,
                   const PlaneNoise& noise);

}  // namespace lf

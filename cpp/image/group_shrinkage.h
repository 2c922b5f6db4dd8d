// Coding similar patches together. A group shares one basis, its own principal axes, and each
// coefficient shrinks by λ / (λ + σ²), where λ is the group's variance along that axis: the few
// axes that the whole group uses stay, and the rest go.
#pragma once

#include "image/matching.h"

namespace lf {

struct NoiseByPlane {
  double brightness;  ///< The first plane's.
  double colour;
};

/// The variances are measured on `guide`, an earlier estimate of the clean planes.
Planes shrinkGroups(const Planes& noisy, const Planes& guide, const Groups& groups,
                    NoiseByPlane sigma);

}  // namespace lf

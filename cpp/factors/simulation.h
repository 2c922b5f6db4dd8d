// Many draws of a random result, and their quantiles.
#pragma once

#include <cmath>

#include "runtime/headway.h"
#include "runtime/parallel.h"
#include "runtime/random.h"

namespace lf {

/// Each draw has a generator of its own, so that they can run in any order.
inline void simulate(Index count, Seed seed, const Headway& headway,
                     const std::function<void(Index, Random&)>& draw) {
  for (const Range round : Blocks{count, headway.isHeard() ? 8 : count}) {
    parallelFor(round.count, [&](Index i) {
      Random random(seed * 0x9e3779b1U + static_cast<Seed>(round.first + i));
      draw(round.first + i, random);
    });
    headway.reach(static_cast<double>(round.end()) / static_cast<double>(count));
  }
}

/// Between the two entries that `position` lies between.
inline double valueAt(const double* sorted, double position) {
  const auto below = static_cast<Index>(position);
  const double part = position - static_cast<double>(below);
  return part == 0 ? sorted[below] : std::lerp(sorted[below], sorted[below + 1], part);
}

}  // namespace lf

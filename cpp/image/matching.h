// Finding, for each patch on a grid, the patches nearby that are most like it.
#pragma once

#include "image/patches.h"

namespace lf {

struct GroupShape {
  Index patchSize;
  Index members;
  Index stride;
};

struct Groups {
  /// How far from its first patch's corner a group's pixels may lie.
  static constexpr Index kReach = 48;

  Index patchSize;
  Indices ys;
  std::vector<std::vector<std::vector<Corner>>> byRow;  ///< The groups of each row of the grid.
};

/// With `wanted`, only for the patches that touch one of its nonzero pixels.
Groups matchPatches(const Plane& guide, GroupShape shape, const Plane* wanted = nullptr);

}  // namespace lf

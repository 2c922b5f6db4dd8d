// Grids of 8 × 8 patches, and for each patch the ones nearby that are most like it.
#pragma once

#include "image/picture.h"

namespace lf {

struct GroupShape {
  Index members;    ///< A multiple of 8, up to 64.
  Index stride;     ///< Of the grid of patches that each lead a group.
  Index window;     ///< The side of the square in which the others are sought: 16 or 32.
  Index phase = 0;  ///< Shifts the grid, so that another round meets other leaders.
};

using Corners = std::vector<Corner>;

/// Patches, listed by the square block that they, or their group's leader, begin in. Two blocks
/// that do not touch share no pixel.
struct PatchBlocks {
  static constexpr Index kSide = 64;

  Index across = 0;
  std::vector<Corners> blocks;

  /// In four turns, so that no block runs while one that touches it does.
  void forEachApart(const std::function<void(const Corners&)>& body) const;
};

/// The patches of a grid that reaches the plane's edges.
PatchBlocks patchGrid(const Plane& plane, Index stride, Index phase = 0);

struct Groups {
  Index members = 0;    ///< Fewer than were asked for, in a plane too small for them.
  PatchBlocks patches;  ///< Group after group.
};

/// For each patch of such a grid, itself and the most similar ones nearby.
/// With `wanted`, only for the patches that touch one of its nonzero pixels.
Groups matchPatches(const Plane& guide, GroupShape shape, const Plane* wanted = nullptr);

}  // namespace lf

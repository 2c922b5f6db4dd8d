// Working through a picture of any size in overlapping tiles, which fade into one another.
#pragma once

#include "image/picture.h"

namespace lf {

struct Tile {
  Range rows;
  Range cols;
  Planes planes;
  double doneBefore;  ///< The share of the picture's tiles that came before this one.
  double share;       ///< This tile's own.
};

/// Replaces the picture's colours, in place, by those that `process` gives for each tile. With a
/// mask, only the pixels where it is nonzero.
void processInTiles(Picture& picture, Index planeCount, const std::function<Planes(Tile)>& process,
                    const std::vector<std::uint8_t>* mask = nullptr);

}  // namespace lf

// Working through a picture of any size in overlapping tiles, which fade into one another.
#pragma once

#include "image/picture.h"

namespace lf {

/// The pixels that the tiles for `wanted` hold in all, overlaps included.
double tiledSize(const Picture& picture, Area wanted);

/// Replaces the colours of the tiles that touch `wanted`, in place, by those that `process` gives
/// for each. The tiles depend on the picture alone, so a part comes out as it does in the whole.
void processInTiles(Picture& picture, Index planeCount, Area wanted,
                    const std::function<Planes(Planes)>& process);

}  // namespace lf

#include "image/holes.h"

#include <algorithm>

#include "image/smooth_fill.h"
#include "runtime/error.h"

namespace lf {
namespace {

constexpr Index kLongestArea = 320;
/// A hole is wide if it holds a block of this side with no known pixel. Others are filled from
/// twice as far around.
constexpr Index kBlock = 16;

Range joined(Range a, Range b) {
  const Index first = std::min(a.first, b.first);
  return {first, std::max(a.end(), b.end()) - first};
}

void include(std::optional<Area>& bounds, Area area) {
  bounds = bounds ? Area{joined(bounds->rows, area.rows), joined(bounds->cols, area.cols)} : area;
}

/// Calls visit(part) for the parts of an area, of at most `side` each way.
void forEachPart(Area area, Index side, const std::function<void(Area)>& visit) {
  const auto equalParts = [&](Index length) {
    return Blocks{length, divideRoundingUp(length, divideRoundingUp(length, side))};
  };
  for (const Range rows : equalParts(area.rows.count)) {
    for (const Range cols : equalParts(area.cols.count))
      visit(
          {{area.rows.first + rows.first, rows.count}, {area.cols.first + cols.first, cols.count}});
  }
}

Plane filledWhere(const Plane& gaps, const Plane& plane) {
  Plane filled = (gaps.array() > 0).select(NAN, plane);
  fillSmoothly(filled);
  return filled;
}

}  // namespace

Holes::Holes(const Picture& picture, const std::uint8_t* mask)
    : mask_(mask, picture.height, picture.width) {
  if (std::find(mask, mask + mask_.size(), 0) == mask + mask_.size()) {
    refuse("shape", "The mask marks every pixel as missing. It must be 0 where a pixel is known.");
  }
  for (Index y = 0; y < picture.height && picture.hasAlpha() && !usesAlpha_; ++y) {
    const Area row{{y, 1}, {0, picture.width}};
    usesAlpha_ =
        (picture.readChannel(row, picture.channels - 1).array() != 0 && marked(row).array() == 0)
            .any();
  }
  const std::vector<std::uint8_t> zeros(kLongestArea);
  forEachPart(picture.whole(), kLongestArea, [&](Area part) {
    std::optional<Area> bounds;
    for (Index y = part.rows.first; y < part.rows.end(); ++y) {
      const std::uint8_t* row = &mask_(y, 0);
      Index first = part.cols.first;
      Index end = part.cols.end();
      if (std::memcmp(row + first, zeros.data(), part.cols.count) == 0) continue;
      while (row[first] == 0) ++first;
      while (row[end - 1] == 0) --end;
      include(bounds, {{y, 1}, {first, end - first}});
    }
    if (bounds) areas_.push_back(*bounds);
  });
}

Plane Holes::marked(Area area) const {
  return (mask_.block(area.rows.first, area.cols.first, area.rows.count, area.cols.count).array() !=
          0)
      .cast<float>();
}

/// The transparent pixels that are not marked.
Plane Holes::unseen(const Picture& picture, Area area) const {
  if (!usesAlpha_) return Plane::Zero(area.rows.count, area.cols.count);
  return (picture.readChannel(area, picture.channels - 1).array() == 0 && marked(area).array() == 0)
      .cast<float>();
}

Plane Holes::unknown(const Picture& picture, Area area) const {
  return marked(area) + unseen(picture, area);
}

std::optional<Area> Holes::boundsOfWideHoles(const Picture& picture) const {
  std::optional<Area> bounds;
  for (const Area& area : areas_) {
    forEachPart(area, kBlock, [&](Area part) {
      if (marked(part).maxCoeff() > 0 &&
          unknown(picture, picture.around(part, kBlock / 4)).minCoeff() > 0)
        include(bounds, part);
    });
  }
  return bounds;
}

void Holes::prefill(Picture& picture, bool alphaToo) const {
  const auto fill = [&](Area area, Area window) {
    const Plane gaps = unknown(picture, window);
    if (gaps.minCoeff() > 0) return false;
    for (Index c = 0; c < (alphaToo ? picture.channels : picture.colourCount()); ++c) {
      const Plane filled = filledWhere(gaps, picture.readChannel(window, c));
      picture.writeChannel(area.corner(), cut(filled, area.within(window)), c, mask_.data());
    }
    return true;
  };
  for (const Area& area : areas_) fill(area, picture.around(area, 2 * kBlock));
  // A wide hole is filled from its whole rim, however many areas it crosses.
  if (const std::optional<Area> wide = boundsOfWideHoles(picture)) {
    const Area area = picture.around(*wide, 2 * kBlock);
    Index margin = kBlock;
    while (!fill(area, picture.around(area, margin))) margin *= 2;
  }
}

Planes Holes::readVisible(const Picture& picture, Area area, Index planeCount) const {
  Planes planes = picture.read(area, planeCount);
  const Plane gaps = unseen(picture, area);
  if (gaps.maxCoeff() == 0) return planes;
  for (Plane& plane : planes) plane = filledWhere(gaps, plane);
  return planes;
}

}  // namespace lf

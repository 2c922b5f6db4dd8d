// Where a picture is to be filled, and the smooth first fill. Only the holes' surroundings are
// read.
#pragma once

#include "image/picture.h"

namespace lf {

class Holes {
 public:
  /// Throws if the mask marks every pixel.
  Holes(const Picture& picture, const std::uint8_t* mask);

  /// Disjoint areas of a few hundred pixels each way, which hold all the marked pixels.
  [[nodiscard]] const std::vector<Area>& areas() const { return areas_; }

  /// 1 for the marked pixels of an area, and 0 for the others.
  [[nodiscard]] Plane marked(Area area) const;

  /// Fills the marked pixels smoothly, whatever they held: in the colours, and if asked in alpha.
  void prefill(Picture& picture, bool alphaToo) const;

  /// Fully transparent pixels have no colour, so they are given that of their surroundings.
  [[nodiscard]] Planes readVisible(const Picture& picture, Area area, Index planeCount) const;

 private:
  [[nodiscard]] Plane unseen(const Picture& picture, Area area) const;
  [[nodiscard]] Plane unknown(const Picture& picture, Area area) const;
  [[nodiscard]] std::optional<Area> boundsOfWideHoles(const Picture& picture) const;

  Eigen::Map<const Rows<std::uint8_t>> mask_;
  bool usesAlpha_ = false;  // Not if it hides every known pixel, as when it was never set.
  std::vector<Area> areas_;
};

}  // namespace lf

// Square patches as rows: pixel after pixel, with the planes interleaved.
#pragma once

#include <span>

#include "image/picture.h"
#include "runtime/random.h"

namespace lf {

struct PatchShape {
  Index size;
  Index planes;

  /// The shape with that many entries: size², or 3 size² in colour.
  static PatchShape withLength(Index length);

  [[nodiscard]] Index length() const { return size * size * planes; }

  void copy(float* patch, std::span<const Plane> from, Corner corner) const;
  void add(std::span<Plane> to, const float* patch, Corner corner) const;
};

/// 0, stride, 2 stride, …, and the last position at which a patch fits if `toTheEdge`.
Indices patchPositions(Index length, Index size, Index stride, bool toTheEdge = true);

/// Takes from each row the mean of each plane, over the entries that are not NaN, and returns
/// those.
Rows<float> removeMeans(Rows<float>& patches, Index planes);
void addMeans(Rows<float>& patches, const Rows<float>& means);

struct PatchOptions {
  Index patchSize = 8;
  std::optional<Index> stride;  ///< 1, unless `count` is given.
  std::optional<Index> count;   ///< This many patches at random places.
  std::optional<bool> color;    ///< Whether the picture has colour, if not given.
  bool removeMean = false;
  bool normalize = false;
  Seed seed = kDefaultSeed;
};

Rows<float> extractPatches(const Picture& picture, const PatchOptions& options);

Rows<float> randomPatches(const Picture& picture, PatchShape shape, Index count, Random& random);

}  // namespace lf

#include "image/patches.h"

#include "linalg/simd.h"
#include "runtime/error.h"

namespace lf {
namespace {

Rows<float> allocatePatches(double count, PatchShape shape) {
  if (count * static_cast<double>(shape.length()) > 0x1p28) {
    refuse("too-large", count, " patches of ", shape.length(),
           " values are past the limit"
           " of 1 GiB. Give a larger stride, or a count.");
  }
  Rows<float> patches(static_cast<Index>(count), shape.length());
  return patches;
}

/// Pairs a patch's entries with their pixels, four at a time where both are consecutive.
template <class Entry, class Image, class Four, class One>
void walk(PatchShape shape, Entry* patch, Image planes, Corner corner, Four four, One one) {
  const Index width = planes[0].cols();
  for (Index c = 0; c < shape.planes; ++c) {
    Entry* entry = patch + c;
    auto* row = &planes[c](corner.y, corner.x);
    for (Index y = 0; y < shape.size; ++y, row += width) {
      Index x = 0;
      for (; shape.planes == 1 && x + 4 <= shape.size; x += 4, entry += 4) four(entry, row + x);
#pragma GCC unroll 1
      for (; x < shape.size; ++x, entry += shape.planes) one(entry, row + x);
    }
  }
}

Rows<float> gridPatches(const Picture& picture, PatchShape shape, Index stride) {
  const Indices ys = patchPositions(picture.height, shape.size, stride, false);
  const Indices xs = patchPositions(picture.width, shape.size, stride, false);
  Rows<float> patches =
      allocatePatches(static_cast<double>(ys.size()) * static_cast<double>(xs.size()), shape);
  Index row = 0;
  for (const Index y : ys) {
    const Planes strip = picture.read({{y, shape.size}, {0, picture.width}}, shape.planes);
    for (const Index x : xs) shape.copy(patches.row(row++).data(), strip, {0, x});
  }
  return patches;
}

}  // namespace

PatchShape PatchShape::withLength(Index length) {
  for (const Index planes : {1, 3}) {
    const PatchShape shape{std::lround(std::sqrt(length / planes)), planes};
    if (shape.length() == length) return shape;
  }
  refuse("shape", "The model's atoms have ", length,
         " entries, and a square patch has"
         " size², or 3 size² in colour. learnAtoms gives such a model.");
}

void PatchShape::copy(float* patch, std::span<const Plane> from, Corner corner) const {
  walk(
      *this, patch, from, corner,
      [](float* entry, const float* pixel) { simd::store(entry, simd::load(pixel)); },
      [](float* entry, const float* pixel) { *entry = *pixel; });
}

void PatchShape::add(std::span<Plane> to, const float* patch, Corner corner) const {
  walk(
      *this, patch, to, corner,
      [](const float* entry, float* pixel) {
        simd::store(pixel, simd::load(pixel) + simd::load(entry));
      },
      [](const float* entry, float* pixel) { *pixel += *entry; });
}

Indices patchPositions(Index length, Index size, Index stride, bool toTheEdge) {
  Indices positions;
  for (Index i = 0; i <= (length - size) / stride; ++i) positions.push_back(i * stride);
  if (toTheEdge && positions.back() + size < length) positions.push_back(length - size);
  return positions;
}

Rows<float> removeMeans(Rows<float>& patches, Index planes) {
  Rows<float> means(patches.rows(), planes);
  for (Index i = 0; i < patches.rows(); ++i) {
    const float* patch = patches.row(i).data();
    for (Index c = 0; c < planes; ++c) {
      double sum = 0;  // In double, so that a flat patch becomes exactly zero.
      double count = 0;
      for (Index j = c; j < patches.cols(); j += planes) {
        if (std::isnan(patch[j])) continue;
        sum += patch[j];
        ++count;
      }
      means(i, c) = static_cast<float>(count > 0 ? sum / count : 0);
    }
  }
  addMeans(patches, -means);
  return means;
}

void addMeans(Rows<float>& patches, const Rows<float>& means) {
  const Index planes = means.cols();
  for (Index i = 0; i < patches.rows(); ++i) {
    float* patch = patches.row(i).data();
    for (Index c = 0; c < planes; ++c) {
      const float mean = means(i, c);
      for (Index j = c; j < patches.cols(); j += planes) patch[j] += mean;
    }
  }
}

Rows<float> randomPatches(const Picture& picture, PatchShape shape, Index count, Random& random) {
  Rows<float> patches = allocatePatches(static_cast<double>(count), shape);
  for (auto patch : patches.rowwise()) {
    const Index y = random.below(picture.height - shape.size + 1);
    const Index x = random.below(picture.width - shape.size + 1);
    shape.copy(patch.data(), picture.read({{y, shape.size}, {x, shape.size}}, shape.planes),
               {0, 0});
  }
  return patches;
}

Rows<float> extractPatches(const Picture& picture, const PatchOptions& options) {
  if (options.count && options.stride) refuse("option", "Give stride or count, not both.");
  picture.requireUsable(options.patchSize);
  const Index planes = options.color ? 1 + 2 * Index{*options.color} : picture.planeCount();
  const PatchShape shape{options.patchSize, planes};
  Random random(options.seed);
  Rows<float> patches = options.count ? randomPatches(picture, shape, *options.count, random)
                                      : gridPatches(picture, shape, options.stride.value_or(1));
  if (options.removeMean) removeMeans(patches, planes);
  for (Index i = 0; options.normalize && i < patches.rows(); ++i) patches.row(i).normalize();
  return patches;
}

}  // namespace lf

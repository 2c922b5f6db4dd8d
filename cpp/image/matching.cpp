#include "image/matching.h"

#include <algorithm>
#include <array>

#include "linalg/simd.h"

namespace lf {
namespace {

/// The side of the search window: a row of its distances fills eight registers.
constexpr Index kWindow = 32;
constexpr unsigned kPlaceBits = 10;

/// Squared distances from the patch at `reference` to kWindow patches that begin at `first`.
std::array<float, kWindow> distancesAlongRun(const float* reference, const float* first,
                                             Index stride, Index size) {
  std::array<simd::Floats, kWindow / 4> sums{};
  for (Index y = 0; y < size; ++y, reference += stride, first += stride) {
    for (Index x = 0; x < size; ++x) {
      const simd::Floats value = simd::splat(reference[x]);
      const float* others = first + x;
#pragma GCC unroll 8
      for (Index p = 0; p < kWindow / 4; ++p) {
        const simd::Floats difference = value - simd::load(others + 4 * p);
        sums[p] = simd::madd(difference, difference, sums[p]);
      }
    }
  }
  return std::bit_cast<std::array<float, kWindow>>(sums);
}

/// The search window along one axis, moved inwards at the edges.
Range windowAround(Index centre, Index positions) {
  const Index count = std::min(kWindow, positions);
  return {std::clamp<Index>(centre - kWindow / 2, 0, positions - count), count};
}

/// A candidate is one integer that sorts by distance: the float's high bits, then its place.
class Search {
 public:
  Search(const Plane& padded, Index width, const GroupShape& shape)
      : padded_(&padded), width_(width), shape_(shape) {}

  std::vector<Corner> groupAt(Corner centre) {
    const Index size = shape_.patchSize;
    const Range rows = windowAround(centre.y, padded_->rows() - size + 1);
    const Range cols = windowAround(centre.x, width_ - size + 1);
    const float* reference = &(*padded_)(centre.y, centre.x);
    const Index others = std::min(shape_.members, rows.count * cols.count) - 1;
    Index count = 0;
    std::uint32_t bar = ~0U;
    const auto keepBest = [&] {
      if (count <= others) return;
      std::nth_element(kept_.begin(), kept_.begin() + others, kept_.begin() + count);
      bar = kept_[others];
      count = others;
    };
    // Rows near the centre come first, since they set a bar that few of the others pass.
    for (Index step = 0; step < 2 * rows.count; ++step) {
      const Index y = centre.y + (step % 2 == 0 ? step / 2 : -(step + 1) / 2) - rows.first;
      if (y < 0 || y >= rows.count) continue;
      auto distances = distancesAlongRun(reference, &(*padded_)(rows.first + y, cols.first),
                                         padded_->cols(), size);
      if (step == 0) distances[centre.x - cols.first] = std::numeric_limits<float>::infinity();
      for (Index x = 0; x < cols.count; ++x) {
        const auto place = static_cast<std::uint32_t>(y * kWindow + x);
        kept_[count] =
            (std::bit_cast<std::uint32_t>(distances[x]) >> kPlaceBits << kPlaceBits) | place;
        count += kept_[count] < bar ? 1 : 0;
      }
      if (count > 3 * others) keepBest();
    }
    keepBest();
    std::vector<Corner> group(others + 1, centre);
    for (Index i = 0; i < others; ++i) {
      const auto place = static_cast<Index>(kept_[i] % (1U << kPlaceBits));
      group[i + 1] = {rows.first + place / kWindow, cols.first + place % kWindow};
    }
    return group;
  }

 private:
  const Plane* padded_;
  Index width_;
  GroupShape shape_;
  std::vector<std::uint32_t> kept_ = std::vector<std::uint32_t>(3 * shape_.members + kWindow + 1);
};

}  // namespace

Groups matchPatches(const Plane& guide, GroupShape shape, const Plane* wanted) {
  shape.patchSize = std::min({shape.patchSize, guide.rows(), guide.cols()});
  const Index size = shape.patchSize;
  Plane padded = Plane::Zero(guide.rows(), guide.cols() + kWindow);
  padded.leftCols(guide.cols()) = guide;
  Groups groups{size, patchPositions(guide.rows(), size, shape.stride), {}};
  const Indices xs = patchPositions(guide.cols(), size, shape.stride);
  groups.byRow.resize(groups.ys.size());
  parallelFor(std::ssize(groups.ys), [&](Index i) {
    Search search(padded, guide.cols(), shape);
    for (const Index x : xs) {
      if (wanted != nullptr && wanted->block(groups.ys[i], x, size, size).maxCoeff() == 0) continue;
      groups.byRow[i].push_back(search.groupAt({groups.ys[i], x}));
    }
  });
  return groups;
}

}  // namespace lf

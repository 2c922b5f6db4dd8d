#include "image/tiles.h"

namespace lf {
namespace {

constexpr Index kLongestCore = 640;
constexpr Index kMargin = 20;  // A tile sees this far past its core,
constexpr Index kFade = 8;  // and fades out from this far inside the core's edge to as far outside.

/// One axis, cut into equal cores.
struct Cuts {
  Index length;
  Index count = divideRoundingUp(length, kLongestCore);

  [[nodiscard]] Index edge(Index i) const {
    return static_cast<Index>(static_cast<std::int64_t>(i) * length / count);
  }

  [[nodiscard]] Range seen(Index i) const {
    const Index first = std::max<Index>(0, edge(i) - kMargin);
    return {first, std::min(length, edge(i + 1) + kMargin) - first};
  }

  /// Over `seen(i)`. Neighbours' weights add up to 1.
  [[nodiscard]] Row<float> weights(Index i) const {
    const auto ramp = [](Index inside) {
      return std::clamp((static_cast<float>(inside + kFade) + 0.5F) / (2 * kFade), 0.0F, 1.0F);
    };
    Row<float> result = Row<float>::Ones(seen(i).count);
    for (Index j = 0, at = seen(i).first; j < result.size(); ++j, ++at) {
      if (i > 0) result[j] *= ramp(at - edge(i));
      if (i + 1 < count) result[j] *= ramp(edge(i + 1) - 1 - at);
    }
    return result;
  }
};

Planes cut(const Planes& planes, Range rows, Range cols) {
  Planes part;
  for (const Plane& plane : planes)
    part.emplace_back(plane.block(rows.first, cols.first, rows.count, cols.count));
  return part;
}

}  // namespace

void processInTiles(Picture& picture, Index planeCount, const std::function<Planes(Tile)>& process,
                    const std::vector<std::uint8_t>* mask) {
  const Cuts down{picture.height};
  const Cuts across{picture.width};
  const Range allCols{0, picture.width};
  const double share = 1 / static_cast<double>(down.count * across.count);
  Planes input = picture.read(down.seen(0), allCols, planeCount);
  Planes carried;  // The last band's part of the rows that this band begins with.

  for (Index band = 0; band < down.count; ++band) {
    const Range rows = down.seen(band);
    Planes output(planeCount, Plane::Zero(rows.count, picture.width));
    for (Index i = 0; i < across.count; ++i) {
      const Range cols = across.seen(i);
      const double doneBefore = share * static_cast<double>(band * across.count + i);
      const Planes tile =
          process({rows, cols, cut(input, {0, rows.count}, cols), doneBefore, share});
      const Plane weights = down.weights(band).transpose().lazyProduct(across.weights(i));
      for (Index c = 0; c < planeCount; ++c) {
        output[c].middleCols(cols.first, cols.count) += tile[c].cwiseProduct(weights);
      }
    }
    for (std::size_t c = 0; c < carried.size(); ++c)
      output[c].topRows(carried[c].rows()) += carried[c];

    // Only the rows that no later band reads are written.
    const bool last = band + 1 == down.count;
    const Index finished = last ? rows.count : down.seen(band + 1).first - rows.first;
    picture.write(rows.first, cut(output, {0, finished}, allCols), mask);
    carried = cut(output, {finished, rows.count - finished}, allCols);
    if (!last) input = picture.read(down.seen(band + 1), allCols, planeCount);
  }
}

}  // namespace lf

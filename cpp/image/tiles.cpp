#include "image/tiles.h"

namespace lf {
namespace {

constexpr Index kLongestCore = 640;
constexpr Index kMargin = 20;  // A tile sees this far past its core,
constexpr Index kFade =
    12;  // and fades out from this far inside the core's edge to as far outside.

/// One axis, cut into equal cores.
struct Cuts {
  Index length;
  Index count = divideRoundingUp(length, kLongestCore);

  [[nodiscard]] Index edge(Index i) const {
    return static_cast<Index>(static_cast<std::int64_t>(i) * length / count);
  }

  /// What a run of tiles sees.
  [[nodiscard]] Range seen(Range tiles) const {
    const Index first = std::max<Index>(0, edge(tiles.first) - kMargin);
    return {first, std::min(length, edge(tiles.end()) + kMargin) - first};
  }
  [[nodiscard]] Range seen(Index i) const { return seen({i, 1}); }

  /// The tiles that have some weight in `pixels`.
  [[nodiscard]] Range touching(Range pixels) const {
    Index first = 0;
    Index end = count;
    while (edge(first + 1) + kFade <= pixels.first) ++first;
    while (edge(end - 1) - kFade >= pixels.end()) --end;
    return {first, end - first};
  }

  /// Of those tiles, overlaps included.
  [[nodiscard]] double lengthFor(Range pixels) const {
    const Range tiles = touching(pixels);
    return static_cast<double>(seen(tiles).count + 2 * kMargin * (tiles.count - 1));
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

}  // namespace

double tiledSize(const Picture& picture, Area wanted) {
  return Cuts{picture.height}.lengthFor(wanted.rows) * Cuts{picture.width}.lengthFor(wanted.cols);
}

void processInTiles(Picture& picture, Index planeCount, Area wanted,
                    const std::function<Planes(Planes)>& process) {
  const Cuts down{picture.height};
  const Cuts across{picture.width};
  const Range bands = down.touching(wanted.rows);
  const Range tiles = across.touching(wanted.cols);
  const Range cols = across.seen(tiles);
  Planes carried;  // The last band's part of the rows that this band begins with.

  for (Index band = bands.first; band < bands.end(); ++band) {
    const Range rows = down.seen(band);
    const Row<float> rowWeights = down.weights(band);
    Planes output(planeCount, Plane::Zero(rows.count, cols.count));
    for (Index i = tiles.first; i < tiles.end(); ++i) {
      const Range own = across.seen(i);
      const Row<float> colWeights = across.weights(i);
      const Planes tile = process(picture.read({rows, own}, planeCount));
      parallelFor(planeCount, [&](Index c) {
        for (Index y = 0; y < rows.count; ++y) {
          output[c].row(y).segment(own.first - cols.first, own.count) +=
              rowWeights[y] * tile[c].row(y).cwiseProduct(colWeights);
        }
      });
    }
    for (std::size_t c = 0; c < carried.size(); ++c)
      output[c].topRows(carried[c].rows()) += carried[c];

    // Only the rows that no later band reads are written.
    const Index finished =
        band + 1 == bands.end() ? rows.count : down.seen(band + 1).first - rows.first;
    carried.clear();
    for (Plane& plane : output) {
      carried.emplace_back(plane.bottomRows(rows.count - finished));
      plane.conservativeResize(finished, Eigen::NoChange);
    }
    picture.write({rows.first, cols.first}, output);
  }
}

}  // namespace lf

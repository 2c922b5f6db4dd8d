#include "image/averaging.h"

namespace lf {

PatchSums::PatchSums(Range rows, Index cols, Index planes)
    : rows_(rows), sums_(planes, Plane::Zero(rows.count, cols)), starts_(sums_[0]) {}

void PatchSums::add(const Rows<float>& patches, const std::vector<Corner>& corners,
                    PatchShape shape, Index plane) {
  patchSize_ = shape.size;
  for (Index i = 0; i < std::ssize(corners); ++i) {
    const Corner corner{corners[i].y - rows_.first, corners[i].x};
    if (plane == 0) starts_(corner.y, corner.x) += 1;
    shape.add(std::span(sums_).subspan(plane), patches.row(i).data(), corner);
  }
}

void PatchSums::add(const PatchSums& band) {
  patchSize_ = std::max(patchSize_, band.patchSize_);
  starts_.middleRows(band.rows_.first, band.rows_.count) += band.starts_;
  for (std::size_t c = 0; c < sums_.size(); ++c) {
    sums_[c].middleRows(band.rows_.first, band.rows_.count) += band.sums_[c];
  }
}

Planes PatchSums::mean(const Planes& fallback) const {
  const Index height = starts_.rows();
  const Index width = starts_.cols();
  Plane across = Plane::Zero(height, width);
  Plane counts = across;
  for (Index i = 0; i < patchSize_; ++i) across.rightCols(width - i) += starts_.leftCols(width - i);
  for (Index i = 0; i < patchSize_; ++i)
    counts.bottomRows(height - i) += across.topRows(height - i);
  Planes means;
  for (std::size_t c = 0; c < sums_.size(); ++c) {
    means.emplace_back((counts.array() > 0).select(sums_[c].cwiseQuotient(counts), fallback[c]));
  }
  return means;
}

Planes averagePatches(const Planes& fallback, const Indices& ys, Index reach,
                      const std::function<void(PatchSums&, Index)>& estimate) {
  constexpr Index kBands = 16;
  const Index height = fallback[0].rows();
  const Index width = fallback[0].cols();
  const Blocks blocks{std::ssize(ys), divideRoundingUp(std::ssize(ys), kBands)};
  std::vector<PatchSums> bands;
  for (Index b = 0; b < blocks.count(); ++b) {
    const Index top = std::max<Index>(0, ys[blocks[b].first] - reach);
    const Index bottom = std::min(height, ys[blocks[b].end() - 1] + reach);
    bands.emplace_back(Range{top, bottom - top}, width, std::ssize(fallback));
  }
  parallelFor(blocks.count(), [&](Index b) {
    for (Index i = blocks[b].first; i < blocks[b].end(); ++i) estimate(bands[b], i);
  });
  PatchSums total({0, height}, width, std::ssize(fallback));
  for (const PatchSums& band : bands) total.add(band);
  return total.mean(fallback);
}

}  // namespace lf

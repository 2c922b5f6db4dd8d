#include "image/atoms.h"

#include <algorithm>

#include "image/patch_coding.h"
#include "runtime/finite.h"

namespace lf {

Fitted<SparseModel> learnAtoms(const std::vector<Picture>& pictures, const AtomOptions& options,
                               const Observer<SparseModel>& observer) {
  PatchShape shape{options.patchSize, options.color.value_or(false) ? 3 : 1};
  double area = 0;
  for (const Picture& picture : pictures) {
    picture.requireUsable(shape.size);
    if (!options.color) shape.planes = std::max(shape.planes, picture.planeCount());
    area += static_cast<double>(picture.width * picture.height);
  }
  Random random(options.learning.seed);
  Rows<float> patches(0, shape.length());
  double covered = 0;
  for (const Picture& picture : pictures) {
    covered += static_cast<double>(picture.width * picture.height);
    const Index count =
        std::lround(static_cast<double>(options.count) * covered / area) - patches.rows();
    const Rows<float> more = randomPatches(picture, shape, count, random);
    patches.conservativeResize(patches.rows() + count, Eigen::NoChange);
    patches.bottomRows(count) = more;
  }
  removeMeans(patches, shape.planes);
  LearningOptions learning = options.learning;
  if (!learning.nComponents) learning.nComponents = std::min(kDefaultAtoms, 4 * shape.length());
  return learnDictionary<float>(patches, learning, observer);
}

Picture atomMosaic(const Matrix& loadings, const MosaicOptions& options) {
  const PatchShape shape = PatchShape::withLength(loadings.rows());
  const Index count = loadings.cols();
  const Index columns =
      std::min(count, options.columns.value_or(static_cast<Index>(std::ceil(std::sqrt(count)))));
  const Index cell = shape.size + options.gap;
  Picture mosaic{
      columns * cell + options.gap, divideRoundingUp(count, columns) * cell + options.gap, 4, {}};
  mosaic.pixels = std::vector<std::uint8_t>(mosaic.width * mosaic.height * 4, 255);
  Planes planes(shape.planes, Plane::Zero(mosaic.height, mosaic.width));
  for (Index j = 0; j < count; ++j) {
    const double largest = std::max(loadings.col(j).cwiseAbs().maxCoeff(), 1e-300);
    const Row<float> atom =
        (127.5 * (1 + loadings.col(j).transpose().array() / largest)).cast<float>();
    shape.add(planes, atom.data(),
              {options.gap + j / columns * cell, options.gap + j % columns * cell});
  }
  mosaic.write({0, 0}, planes);
  return mosaic;
}

// Bands begin on the grid of patches and see every patch that touches them, so there is no seam.
Approximation approximate(Picture picture, const SparseModel& model, const CodingOptions& coding,
                          std::optional<Index> stride) {
  const PatchCoder coder(model, model.ruleFor(coding));
  const Index size = coder.shape().size;
  const Index step = stride.value_or(size);
  if (step > size)
    refuse("option", "stride is ", step, ", and must be at most the patch size, ", size, ".");
  picture.requireUsable(size);
  const Index planeCount = std::max(coder.shape().planes, picture.planeCount());
  const Index compared = picture.channels >= 3 ? planeCount : 1;
  const Range allCols{0, picture.width};
  const Index margin = roundUp(2 * size, step);
  const Blocks bands{picture.height, roundUp(std::max<Index>(256, 2 * margin), step)};
  const auto readAround = [&](Range band) {
    const Index top = std::max<Index>(0, band.first - margin);
    const Index bottom = std::min(picture.height, band.end() + margin + size);
    return picture.read({{top, bottom - top}, allCols}, planeCount);
  };

  const double white = picture.white();
  double squaredError = 0;
  double patches = 0;
  double nonzeros = 0;
  Index inexactCodes = 0;
  Planes input = readAround(bands[0]);
  for (Index b = 0; b < bands.count(); ++b) {
    const Range band = bands[b];
    const Index skipped = std::min(band.first, margin);
    PatchCoder::Result result = coder.rebuild(input, step);
    if (compared < planeCount)
      result.planes = {(result.planes[0] + result.planes[1] + result.planes[2]) / 3};
    for (Index c = 0; c < compared; ++c) {
      Plane& plane = result.planes[c];
      requireNoOverflow(allFinite<float>(plane));
      plane = plane.middleRows(skipped, band.count)
                  .unaryExpr([&](float v) { return picture.stored(v); })
                  .eval();
      squaredError +=
          (plane - input[c].middleRows(skipped, band.count)).cast<double>().squaredNorm();
    }
    patches += result.patches;
    nonzeros += result.nonzeros;
    inexactCodes += result.inexactCodes;
    if (b + 1 < bands.count()) input = readAround(bands[b + 1]);
    picture.write({band.first, 0}, result.planes);
  }
  const double values =
      static_cast<double>(picture.width * picture.height) * static_cast<double>(compared);
  Report report;
  warnOfInexactCodes(report, inexactCodes);
  return {std::move(picture), 10 * std::log10(square(white) * values / squaredError),
          nonzeros / patches, std::move(report)};
}

}  // namespace lf

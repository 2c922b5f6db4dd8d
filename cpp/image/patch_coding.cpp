#include "image/patch_coding.h"

#include <atomic>
#include <numeric>

#include "image/averaging.h"

namespace lf {

PatchCoder::PatchCoder(const SparseModel& model, const CodingRule& rule)
    : shape_(PatchShape::withLength(model.loadings.rows())),
      atoms_(model.loadings.transpose().cast<float>()),
      mean_(model.mean.transpose().cast<float>()),
      coder_(atoms_, rule, atoms_.rows()) {}

PatchCoder::Result PatchCoder::rebuild(const Planes& planes, Index stride) const {
  const bool planeByPlane = std::ssize(planes) > shape_.planes;
  const Planes source = planeByPlane ? toOpponent(planes) : planes;
  const Indices ys = patchPositions(source[0].rows(), shape_.size, stride);
  const Indices xs = patchPositions(source[0].cols(), shape_.size, stride);
  const bool fillsGaps = source[0].hasNaN();
  std::vector<double> nonzeros(ys.size());
  std::atomic<Index> inexactCodes = 0;

  const auto rebuildRow = [&](PatchSums& sums, Index i, Index plane) {
    Rows<float> patches(xs.size(), shape_.length());
    std::vector<Corner> corners;
    for (const Index x : xs) {
      auto patch = patches.row(std::ssize(corners));
      shape_.copy(patch.data(), std::span(source).subspan(plane), {ys[i], x});
      const Index gaps = fillsGaps ? patch.array().isNaN().count() : 0;
      if (!fillsGaps || (gaps > 0 && 8 * gaps <= 7 * patch.size())) corners.push_back({ys[i], x});
    }
    patches.conservativeResize(std::ssize(corners), Eigen::NoChange);
    const Rows<float> means = removeMeans(patches, shape_.planes);
    patches.rowwise() -= mean_;
    const Codes<float> codes = coder_.encode(patches).codes;
    patches.rowwise() = mean_;
    for (Index j = 0; j < patches.rows(); ++j) codes.addDecoded(patches.row(j).data(), j, atoms_);
    addMeans(patches, means);
    sums.add(patches, corners, shape_, plane);
    nonzeros[i] += static_cast<double>(codes.values.size());
    inexactCodes += codes.inexactRows;
  };
  const Planes rebuilt = averagePatches(source, ys, shape_.size, [&](PatchSums& sums, Index i) {
    for (Index c = 0; c < std::ssize(source); c += shape_.planes) rebuildRow(sums, i, c);
  });
  return {planeByPlane ? fromOpponent(rebuilt) : rebuilt,
          static_cast<double>(ys.size() * xs.size()),
          std::accumulate(nonzeros.begin(), nonzeros.end(), 0.0), inexactCodes};
}

}  // namespace lf

#include <algorithm>

#include "image/atoms.h"
#include "image/denoise.h"
#include "image/inpaint.h"
#include "tests/support.h"

namespace lf::testing {
namespace {

TEST(Lasso, MeetsItsOptimalityConditionsWithGapsAndLargeActiveSets) {
  Random random(1);
  const Matrix atoms = random.normals(90, 41).rowwise().normalized();
  const Matrix x = withGaps(random.normals(12, 41), 0.03);
  for (const double lambda : {0.01, 0.8}) {
    const Codes<double> codes = Coder<double>(atoms, {.lambda = lambda}, x.rows()).encode(x).codes;
    const Matrix correlations = rowProducts<double>(residualsOf<double>(x, codes, atoms), atoms);
    EXPECT_LT(correlations.cwiseAbs().maxCoeff(), lambda + 1e-10);
    for (Index i = 0; i < x.rows(); ++i) {
      codes.forEachInRow(i, [&](Index atom, double value) {
        EXPECT_NEAR(correlations(i, atom), std::copysign(lambda, value), 1e-10);
      });
    }
  }
}

TEST(Omp, RecoversAPlantedCode) {
  const Matrix atoms = Random(2).normals(50, 30);
  const Matrix x = 2 * atoms.row(7) - atoms.row(41);
  const Codes<double> codes =
      Coder<double>(atoms, {.method = CodingMethod::kOmp}, 1).encode(x).codes;
  ASSERT_EQ(codes.indices, (std::vector<std::int32_t>{7, 41}));
  EXPECT_NEAR(codes.values[0], 2, 1e-12);
}

TEST(DictionaryLearning, InBatchNeverRaisesTheObjective) {
  const LearningOptions options{.method = LearningMethod::kBatch, .maxIterations = 15};
  const Report report =
      learnDictionary<double>(withGaps(factorData(150, 5, 3), 0.1), options, {}).report;
  EXPECT_TRUE(std::ranges::is_sorted(report.trace, std::greater{}));
  EXPECT_LT(report.trace.back(), 0.95 * report.trace.front());
}

/// Slanted stripes in colour, with noise.
Picture stripes(Index width, Index height, double sigma) {
  Random random(3);
  std::vector<float> values(width * height * 3);
  for (Index i = 0; i < std::ssize(values); ++i) {
    const Index phase = i / 3 % width + i / 3 / width + i % 3;
    values[i] = static_cast<float>(128 + 60 * std::sin(static_cast<double>(phase) / 2) +
                                   sigma * random.normal());
  }
  return {width, height, 3, values};
}

double rootMeanSquareError(const Picture& a, const Picture& b) {
  const auto values = [](const Picture& picture) {
    const auto& floats = std::get<std::vector<float>>(picture.pixels);
    return Eigen::Map<const Row<float>>(floats.data(), std::ssize(floats));
  };
  return (values(a) - values(b)).norm() / std::sqrt(values(a).size());
}

TEST(Tiles, AddUpToThePictureWhenNothingIsChanged) {
  for (const auto& [width, height] : {std::pair<Index, Index>{1301, 9}, {9, 1301}, {650, 645}}) {
    const Picture original = stripes(width, height, 5);
    Picture picture = original;
    processInTiles(picture, 3, [](Tile tile) { return std::move(tile.planes); });
    EXPECT_LT(rootMeanSquareError(picture, original), 1e-4);
  }
}

TEST(Restoration, BringsStripesBack) {
  const Picture clean = stripes(37, 22, 0);
  const Restored denoised =
      denoise(stripes(37, 22, 20), {.sigma = 20, .quality = Quality::kFast}, {});
  EXPECT_LT(rootMeanSquareError(denoised.image, clean), 7);
  EXPECT_LT(rootMeanSquareError(
                approximate(clean, denoised.dictionary.model, {.maxNonzeros = 8}, 4).image, clean),
            5);

  std::vector<std::uint8_t> mask(clean.width * clean.height);
  for (std::size_t i = 0; i < mask.size(); i += 5) mask[i] = 1;
  EXPECT_LT(rootMeanSquareError(inpaint(clean, mask, {.quality = Quality::kFast}, {}).image, clean),
            2);
}

}  // namespace
}  // namespace lf::testing

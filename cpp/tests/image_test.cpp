#include <numbers>

#include "image/atoms.h"
#include "image/dct.h"
#include "image/denoise.h"
#include "image/inpaint.h"
#include "image/ridge_solve.h"
#include "image/tiles.h"
#include "tests/support.h"

namespace lf::testing {
namespace {

TEST(Dct, GivesTheOrthonormalCosinesAndUndoesThem) {
  const Matrix basis = Matrix::NullaryExpr(8, 8, [](Index k, Index i) {
    return std::cos(std::numbers::pi * static_cast<double>(k * (2 * i + 1)) / 16) *
           (k == 0 ? std::sqrt(0.125) : 0.5);
  });
  const Plane patch = Random(1).normals(8, 8).cast<float>();
  Plane result(8, 8);
  dct::forward(result.data(), patch.data(), 8, dct::Spectrum::Ones(), 1);
  EXPECT_TRUE(result.cast<double>().isApprox(
      basis * patch.cast<double>().transpose() * basis.transpose(), 1e-6));
  dct::inverse(result.data(), result.data(), dct::Spectrum::Ones(), 1);
  EXPECT_TRUE(result.isApprox(patch, 1e-6F));
}

TEST(RidgeSolve, SolvesItsSystem) {
  Random random(1);
  for (const Index n : {8, 16, 48}) {
    const Matrix x = random.normals(n, 64);
    const Matrix a = x * x.transpose() + 10 * Matrix::Identity(n, n);
    const Matrix b = random.normals(n, 64);
    Rows<float> system(n, n + 64);
    system << a.cast<float>(), b.cast<float>();
    solveInPlace(system);
    EXPECT_TRUE((a * system.rightCols(64).cast<double>()).isApprox(b, 1e-5));
  }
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
    processInTiles(picture, 3, picture.whole(), [](Planes tile) { return tile; });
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

TEST(Restoration, StaysInsidePlanesOfAwkwardSizes) {
  for (const auto& [width, height] : {std::pair<Index, Index>{8, 8}, {9, 75}, {73, 33}}) {
    const Picture clean = stripes(width, height, 0);
    EXPECT_LT(rootMeanSquareError(denoise(stripes(width, height, 20), {}, {}).image, clean), 20);
  }
}

}  // namespace
}  // namespace lf::testing

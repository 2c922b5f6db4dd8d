// PCA of weakly textured patches (Liu, Tanaka and Okutomi 2013). Their smallest eigenvalues hold
// noise alone, and scatter evenly about its variance (Chen, Zhu and Heng 2015).
#include "image/noise_level.h"

#include <numbers>

#include "image/patches.h"
#include "linalg/conventions.h"
#include "linalg/decompositions.h"
#include "stats/moments.h"

namespace lf {
namespace {

struct Clipped {
  double mean;
  double variance;
};

/// Of value + σ z, clipped to 0–255.
Clipped clippedMoments(double value, double sigma) {
  const auto below = [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; };
  const auto density = [](double z) {
    return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
  };
  const double a = -value / sigma;
  const double b = (255 - value) / sigma;
  const double first = a * below(a) + b * below(-b) + density(a) - density(b);
  const double second =
      a * a * below(a) + b * b * below(-b) + below(b) - below(a) + a * density(a) - b * density(b);
  return {value + sigma * first, square(sigma) * (second - square(first))};
}

/// The mean of the longest tail of eigenvalues whose mean is no more than its median.
double noiseVariance(const Rows<float>& patches) {
  const Vector values = symmetricEigenvalues(momentsOf<float, float>(patches).covariance);
  Index count = values.size();
  while (count > 1 && values.tail(count).mean() > values[values.size() - (count + 1) / 2]) --count;
  return std::max(values.tail(count).mean(), 0.0);
}

/// The mean squared difference between pixels two apart, which is 2σ² for noise alone.
Vector textureOf(const Rows<float>& patches, Index size) {
  Vector texture(patches.rows());
  for (Index i = 0; i < patches.rows(); ++i) {
    const Eigen::Map<const Plane> patch(patches.row(i).data(), size, size);
    texture[i] = ((patch.rightCols(size - 2) - patch.leftCols(size - 2)).squaredNorm() +
                  (patch.bottomRows(size - 2) - patch.topRows(size - 2)).squaredNorm()) /
                 static_cast<float>(2 * size * (size - 2));
  }
  return texture;
}

double estimateSigma(const Rows<float>& patches, Index size, Index area, bool clipped) {
  const Vector texture = textureOf(patches, size);
  const Vector levels = patches.rowwise().mean().cast<double>();
  // A flat border or caption was added after the noise. A picture that is all but flat has none.
  const Index textured = (texture.array() > 0).count();
  const bool skipsFlat = textured > 40 * patches.cols();
  // Patches overlap, so the quietest few would only be the lulls in the noise.
  const Index candidates = skipsFlat ? textured : patches.rows();
  const double share = std::min(0.8, 10'000 / static_cast<double>(area));
  const Index fewest =
      std::min(candidates,
               std::max(40 * patches.cols(), std::lround(share * static_cast<double>(candidates))));
  double sigma = std::sqrt(noiseVariance(patches));
  for (int round = 0; round < 4 && sigma > 0; ++round) {
    // Above 1, a patch is too textured to be noise, or so near black or white that it is clipped.
    Vector doubt = texture / (1.45 * 2 * square(sigma));
    if (skipsFlat) doubt = (texture.array() == 0).select(kInfinity, doubt);
    if (clipped) {
      const Vector headroom = levels.array().min(255 - levels.array()).max(1e-3);
      doubt = doubt.cwiseMax((std::min(1.5 * sigma, 90.0) / headroom.array()).square().matrix());
    }
    Indices chosen = descendingOrder(-doubt);
    chosen.resize(std::max(fewest, (doubt.array() <= 1).count()));
    double kept = 0;  // The share of the noise's variance that clipping leaves in those patches.
    for (const Index i : chosen) {
      kept += clipped ? clippedMoments(levels[i], sigma).variance / square(sigma) : 1;
    }
    kept /= static_cast<double>(chosen.size());
    sigma =
        std::sqrt(noiseVariance(patches(chosen, Eigen::placeholders::all)) / std::max(kept, 0.3));
  }
  return sigma;
}

}  // namespace

NoiseLevel measureNoise(const Picture& picture, Index planeCount, std::optional<double> sigma) {
  constexpr Index kPatches = 48'000;
  // A small picture has too few patches for a large covariance.
  const Index area = picture.width * picture.height;
  const Index affordable = area >= 60'000 ? 9 : area >= 10'000 ? 7 : area >= 1000 ? 4 : 3;
  const Index size = std::min({affordable, picture.width, picture.height});
  Random random(kDefaultSeed);
  const Rows<float> sample =
      randomPatches(picture, {size, planeCount}, std::min(kPatches / planeCount, 2 * area), random);
  Rows<float> patches(sample.rows() * planeCount, square(size));
  for (Index i = 0; i < patches.rows(); ++i) {
    for (Index j = 0; j < patches.cols(); ++j)
      patches(i, j) = sample(i / planeCount, j * planeCount + i % planeCount);
  }
  const Index atBounds = (patches.array() == 0 || patches.array() == 255).count();
  const bool clipped =
      patches.minCoeff() >= 0 && patches.maxCoeff() <= 255 && atBounds > patches.size() / 1000;
  return {sigma ? *sigma : estimateSigma(patches, size, area, clipped), clipped};
}

void undoClipping(Planes& denoised, double sigma) {
  // For each whole mean, the value that has it.
  Row<float> values(257);
  for (Index mean = 0; mean < values.size(); ++mean) {
    double low = 0;
    double high = 255;
    while (high - low > 1e-3) {
      const double middle = (low + high) / 2;
      (clippedMoments(middle, sigma).mean < static_cast<double>(mean) ? low : high) = middle;
    }
    values[mean] = static_cast<float>(high == 255 ? high : low);
  }
  for (Plane& plane : denoised) {
    plane = plane.unaryExpr([&](float mean) {
      const float place = std::clamp(mean, 0.0F, 255.0F);
      const auto whole = static_cast<Index>(place);
      return values[whole] +
             (values[whole + 1] - values[whole]) * (place - static_cast<float>(whole));
    });
  }
}

}  // namespace lf

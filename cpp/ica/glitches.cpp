#include "ica/glitches.h"

#include <algorithm>

#include "ica/gaussianity.h"
#include "linalg/products.h"

namespace lf {

Indices wildSamples(const WhiteSamples& samples, Index channels) {
  const Row<float> radii = samples.squaredRadii();
  // A sample moves the covariance by |z|² / n, and sampling moves it by about 1 / √n.
  const double harmless = 3 * std::sqrt(radii.size()) + 4 * static_cast<double>(channels);
  if (radii.maxCoeff() <= harmless) return {};
  std::vector<float> sorted(radii.begin(), radii.end());
  const auto usual = sorted.end() - std::min<Index>(radii.size() / 200 + 4, radii.size());
  std::nth_element(sorted.begin(), usual, sorted.end());
  const double bar = std::max(harmless, 10.0 * *usual);
  Indices wild;
  for (Index i = 0; i < radii.size(); ++i) {
    if (radii[i] > bar) wild.push_back(i);
  }
  return wild;
}

Indices loneRows(Matrix directions) {
  constexpr Index kMostCompared = 256;
  directions.rowwise().normalize();
  const Index stride = divideRoundingUp(directions.rows(), kMostCompared);
  const Matrix cosines = rowProducts<double>(
      directions,
      directions(Eigen::seq(0, directions.rows() - 1, stride), Eigen::placeholders::all));
  Indices lone;
  for (Index i = 0; i < cosines.rows(); ++i) {
    if ((cosines.row(i).array().abs() > 0.95).count() < 3) lone.push_back(i);
  }
  return lone;
}

Indices lostSources(const Ica& other, const Ica& tame, const Indices& gaussian,
                    const Matrix& covariance, double rows, double slack) {
  const Matrix images = product<double>(other.unmixing, covariance);
  const Vector variances = images.cwiseProduct(other.unmixing).rowwise().sum().cwiseMax(1e-300);
  const Matrix shared = variances.cwiseInverse().asDiagonal() *
                        rowProducts<double>(images, tame.unmixing).cwiseAbs2();
  const Index k = tame.unmixing.rows();
  Indices lost = allBut(gaussian, k);
  std::erase_if(lost, [&](Index source) {
    // The variance of each angle's estimate: 1 / n at best, and more for a weak source.
    const double spread = std::max(1.0, 1 / (8 * (*tame.negentropy)[source])) / rows;
    return 1 - shared.col(source).maxCoeff() <=
           std::max(slack, static_cast<double>(k + 3) * spread);
  });
  return lost;
}

}  // namespace lf

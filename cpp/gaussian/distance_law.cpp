// In units of the noise, the distance is Hotelling's T² of the k scores, plus the residuals' sum of
// squares, whose variance rises with T² as in any regression. Its first moments fix the F law.
#include "gaussian/distance_law.h"

#include "linalg/decompositions.h"
#include "linalg/products.h"

namespace lf {

// With γ = (d − k) / (n − 1), a component of variance θ shows as the eigenvalue (1 + θ)(1 + γ / θ),
// and the variance γ (θ + 1) / (θ + γ) of it lies off its fitted axis. Eigenvalues up to (1 + √γ)²
// are noise (Paul 2007).
DistanceLaw::DistanceLaw(const GaussianModel& model, const Training& training)
    : features_(static_cast<double>(model.features())),
      sharedNoise_(training.sharedNoise),
      leaks_(model.components()),
      ratios_(model.components()) {
  constexpr int kRounds = 8;
  const Index k = model.components();
  const Matrix whitened = product<double>(model.loadings, factorRoot(model)).transpose() *
                          model.noise.cwiseSqrt().cwiseInverse().asDiagonal();
  const Vector signals = symmetricEigenvalues(rowProducts<double>(whitened, whitened));
  const double rows = std::max(training.sampleCounts.mean() - 1, 1.0);
  const double gamma = std::max(features_ - static_cast<double>(k), 1.0) / rows;
  // The true noise, which is the unit, depends in turn on the rows spent.
  for (int round = 0; round < kRounds; ++round) {
    const double unit = std::max(1 - spentRows_ / rows, 0.1);
    spentRows_ = 0;
    for (Index c = 0; c < k; ++c) {
      const double value = std::max((1 + signals[c]) * unit, 1.0);
      if (value <= square(1 + std::sqrt(gamma))) {
        spentRows_ += (value - 1) / gamma;
        leaks_[c] = 0;
        ratios_[c] = 1 / value;
        continue;
      }
      const double half = (value - 1 - gamma) / 2;
      const double theta = half * (1 + std::sqrt(std::max(1 - gamma / square(half), 0.0)));
      spentRows_ += 1 + 1 / theta;
      leaks_[c] = (theta + 1) / (theta + gamma);
      ratios_[c] = (1 + theta - gamma * leaks_[c]) / value;
    }
  }
}

ShiftedF DistanceLaw::forRow(double entries, double count) const {
  const auto k = static_cast<double>(leaks_.size());
  const double scores = std::min(k, entries);
  const double residuals = entries - scores;
  const double rows = std::max(count - 1, 1.0);
  // With so few rows that a moment is infinite, these keep it merely large.
  const double free = std::max(rows - scores - 1, 0.5);
  const double noiseRows = std::max(rows - spentRows_, 0.5);
  const double noiseDof =
      std::max(noiseRows * (features_ - k) / (sharedNoise_ ? 1 : features_), 4.5);

  const double perResidual = rows / noiseRows * noiseDof / (noiseDof - 2);
  const double leaked = perResidual * (1 + leaks_.sum() / free);
  // The weight of each squared score, with what it adds to the residuals.
  const auto weights = (ratios_ * rows + residuals * perResidual * leaks_) / free;
  const double share = scores / k;
  const double mean = share * weights.sum() + residuals * perResidual;
  const double pooled = sharedNoise_ ? residuals : 1;
  const double variance =
      2 * share * weights.square().sum() * std::max(rows - 1, 1.0) / std::max(free - 2, 0.5) +
      2 * residuals * square(leaked) * (noiseDof + pooled - 2) / (noiseDof - 4);
  const double thirdCumulant = 8 * (share * weights.cube().sum() + residuals * std::pow(leaked, 3));

  // An F law is at most four times as skew as its relative spread. A shift gives it more.
  const double shift = std::max(mean - 4 * square(variance) / thirdCumulant, 0.0);
  const double spread = entries * variance / square(mean - shift);
  const double dof = spread > 2 ? (4 * spread + 2 * entries - 4) / (spread - 2) : kInfinity;
  // The mean is fitted too, and the fit's variances have the divisor n.
  const double inflation = (rows + 2) / rows;
  return {entries, dof, inflation * shift, inflation * (mean - shift) * (1 - 2 / dof)};
}

}  // namespace lf

#include "ica/false_optima.h"

#include <numbers>

#include "ica/entropy.h"
#include "ica/gaussianity.h"
#include "linalg/conventions.h"
#include "linalg/products.h"

namespace lf {
namespace {

template <class T>
Rows<T> rotationBy(double angle) {
  const auto [cosine, sine] = std::array{T(std::cos(angle)), T(std::sin(angle))};
  return Rows<T>{{cosine, sine}, {-sine, cosine}};
}

/// Pairs of rows, by how far their magnitudes are from uncorrelated.
std::vector<Indices> mostDependentPairs(const Rows<float>& y, Index most) {
  Rows<float> sizes = y.cwiseAbs();
  for (auto row : sizes.rowwise()) (row.array() -= row.mean()).matrix().normalize();
  const Rows<float> correlations = rowProducts<float>(sizes, sizes);
  const Index m = y.rows();
  Vector strengths = Vector::Constant(m * m, -1);
  for (Index i = 0; i < m; ++i) {
    for (Index j = 0; j < i; ++j) strengths[i * m + j] = std::abs(correlations(i, j));
  }
  const Indices order = descendingOrder(strengths);
  std::vector<Indices> pairs;
  for (Index i = 0; i < std::min(most, m * (m - 1) / 2); ++i)
    pairs.push_back({order[i] / m, order[i] % m});
  return pairs;
}

/// The angle at which two outputs have the most negentropy, or 0 if that is nearby, or gains no
/// more than chance.
double bestAngle(const Rows<float>& pair, const EntropyEstimator& estimator) {
  constexpr int kAngles = 12;
  const double step = std::numbers::pi / 2 / kAngles;
  Vector totals = Vector::Zero(kAngles);
  for (int i = 0; i < kAngles; ++i) {
    const Rows<float> rotated = product<float>(rotationBy<float>(i * step), pair);
    totals[i] = estimator.negentropies(rotated).sum();
  }
  Index best = 0;
  const double gain = totals.maxCoeff(&best) - totals[0];
  const bool isElsewhere = best > 1 && best < kAngles - 1;
  return isElsewhere && gain > 12 / static_cast<double>(pair.cols())
             ? static_cast<double>(best) * step
             : 0;
}

}  // namespace

std::optional<Matrix> rotateWeakPair(const WhiteSamples& samples, const Matrix& w,
                                     const Vector& negentropies) {
  using Eigen::placeholders::all;
  Indices weak = descendingOrder(-negentropies);
  weak.resize(std::min<Index>(4, (negentropies.array() < kWeakNegentropy).count()));
  std::optional<Matrix> best;
  double bestGain = 12 / static_cast<double>(samples.count());  // More than chance gives.
  for (std::size_t i = 0; i < weak.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Indices pair{weak[i], weak[j]};
      Matrix rotated = product<double>(rotationBy<double>(std::numbers::pi / 4), w(pair, all));
      rotated.rowwise().normalize();
      const Sweep sweep = samples.sweep(rotated, Contrast::kLogcosh, false);
      const double gain =
          negentropiesIn(sweep, Estimate::kLogcosh).sum() - 1.2 * negentropies(pair).sum();
      if (gain <= bestGain) continue;
      bestGain = gain;
      best.emplace(w)(pair, all) = rotated;
    }
  }
  return best;
}

std::optional<Matrix> rotateDependentPairs(Rows<float> y, const Matrix& w) {
  using Eigen::placeholders::all;
  const EntropyEstimator estimator(y.cols());
  std::optional<Matrix> rotated;
  for (const Indices& pair : mostDependentPairs(y, std::max<Index>(28, y.rows()))) {
    const Rows<float> outputs = y(pair, all);
    const double angle = bestAngle(outputs, estimator);
    if (angle == 0) continue;
    if (!rotated) rotated = w;
    y(pair, all) = product<float>(rotationBy<float>(angle), outputs);
    (*rotated)(pair, all) = product<double>(rotationBy<double>(angle), (*rotated)(pair, all));
  }
  return rotated;
}

}  // namespace lf

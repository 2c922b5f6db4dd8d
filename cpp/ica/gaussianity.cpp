#include "ica/gaussianity.h"

#include <algorithm>

#include "linalg/conventions.h"
#include "linalg/products.h"

namespace lf {
namespace {

// For a Gaussian source, the score √(2 n · negentropy) is about the size of a standard normal
// variable. A search over the rotations of m such sources raises it in proportion to √m, and by
// m / √n more where it points a source at one far sample. The constants lie just above what fits
// to simulated noise reach, from 2 to 128 channels.
double chanceScore(double m, double n, Estimate estimate) {
  const double bySearch =
      estimate == Estimate::kLogcosh ? 2 + 1.4 * std::sqrt(m) : 2.8 + 1.4 * std::sqrt(m);
  return bySearch + 2 * m / std::sqrt(n);
}

/// How many independent samples each output is worth: a smooth one holds fewer than there are rows.
Eigen::ArrayXd samplesWorth(const Smoothness& smoothness, Index rows) {
  const Eigen::ArrayXd memory = smoothness.correlation.max(0).min(1).square().square();
  return (static_cast<double>(rows) * (1 - memory) / (1 + memory)).max(1);
}

// A slow wave holds few independent samples, and yet is no noise. It counts in full if its steps
// are not Gaussian either, or if its shape is plainer than a search through smooth noise finds.
Vector samplesBehind(const WhiteSamples& samples, const Matrix& w, const Vector& negentropies,
                     Estimate estimate) {
  const auto rows = static_cast<double>(samples.count());
  const double freedom = std::max(1.0, static_cast<double>(w.rows()) / 3);
  const double plain = freedom * (estimate == Estimate::kLogcosh ? 0.12 : 0.5);
  const auto own = negentropies.array();
  if (own.minCoeff() >= plain) return Vector::Constant(own.size(), rows);
  const Smoothness smoothness = samples.smoothness(w);
  const auto hasShapedSteps = smoothness.stepKurtosis.abs() > 0.6 + 15 / std::sqrt(rows);
  const auto countsInFull = own >= plain || (own >= freedom * kWeakNegentropy && hasShapedSteps);
  return countsInFull.select(rows, samplesWorth(smoothness, samples.count()));
}

bool exceedsChance(double chiSquare, double freedom) {
  return chiSquare > freedom + 4 * std::sqrt(2 * freedom) + 8;
}

}  // namespace

Vector negentropiesIn(const Sweep& sweep, Estimate estimate) {
  if (estimate == Estimate::kLogcosh) return sweep.value.unaryExpr(&negentropy);
  return (-sweep.value).cwiseMax(0);
}

Indices gaussianSources(const WhiteSamples& samples, const Matrix& w, const Vector& negentropies,
                        Estimate estimate) {
  const Vector counts = samplesBehind(samples, w, negentropies, estimate);
  const Vector scores = (2 * counts.cwiseProduct(negentropies)).cwiseSqrt();
  Indices gaussian = descendingOrder(-scores);
  while (!gaussian.empty() &&
         scores[gaussian.back()] >
             chanceScore(static_cast<double>(gaussian.size()), counts[gaussian.back()], estimate)) {
    gaussian.pop_back();
  }
  return gaussian;
}

// However they are mixed, E[|y|² y] is the sum of the sources' directions times their skewnesses
// (Móri, Rohatgi and Székely 1993), and the cumulant that belongs to E[|y|² y yᵀ] has their
// kurtoses as its eigenvalues (Cardoso 1989). For Gaussian noise, their entries are normal.
HiddenShapes hiddenShapes(const WhiteSamples& samples, const Matrix& w) {
  constexpr Index kSamples = 16'000;
  const Rows<float> y = samples.outputs(w, kSamples);
  const auto m = static_cast<double>(y.rows());
  const auto count = static_cast<double>(y.cols());
  const double n = std::min(count, independentSamples(samples, w));
  Row<float> radii = Row<float>::Constant(y.cols(), static_cast<float>(-m - 2));
  for (const auto output : y.rowwise()) radii += output.cwiseAbs2();

  const double skewness = rowProducts<float>(y, radii).squaredNorm() / square(count);
  const Rows<float> weighted = y * (radii.array() - 2).matrix().asDiagonal();
  Matrix kurtosis = rowProducts<float>(weighted, y).cast<double>() / count;
  kurtosis.diagonal().array() -= radii.mean();
  const double total = kurtosis.trace();
  kurtosis.diagonal().array() -= total / m;
  // Whitening by the samples' own covariance lowers the trace by 2 m (m + 2) / n.
  const double excess = total + 2 * m * (m + 2) / n;
  return {exceedsChance(n * skewness / (2 * (m + 2)), m),
          exceedsChance(n * square(excess) / (8 * m * (m + 2)), 1) ||
              exceedsChance(n * kurtosis.squaredNorm() / (4 * (m + 4)), m * (m + 1) / 2 - 1)};
}

double independentSamples(const WhiteSamples& samples, const Matrix& w) {
  return 1 / samplesWorth(samples.smoothness(w), samples.count()).inverse().mean();
}

Indices allBut(const Indices& indices, Index count) {
  std::vector<bool> excluded(count);
  for (const Index i : indices) excluded[i] = true;
  Indices rest;
  for (Index i = 0; i < count; ++i) {
    if (!excluded[i]) rest.push_back(i);
  }
  return rest;
}

}  // namespace lf

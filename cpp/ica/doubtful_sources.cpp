#include "ica/doubtful_sources.h"

#include "ica/entropy.h"
#include "ica/gaussianity.h"
#include "linalg/conventions.h"

namespace lf {
namespace {

/// The negentropy that a histogram finds in each output, beyond chance and beyond what log cosh
/// accounts for. For a plain flat source, the histogram's is up to three times the other.
Vector unexplainedNegentropies(const WhiteSamples& samples, const Matrix& w,
                               const Vector& byLogcosh) {
  constexpr Index kSamples = 3000;
  Rows<float> y = samples.outputs(w, kSamples);
  const auto count = static_cast<double>(y.cols());
  for (auto row : y.rowwise()) {
    (row.array() -= row.mean()).matrix().normalize();
    row *= static_cast<float>(std::sqrt(count));
  }
  return (EntropyEstimator(y.cols()).negentropies(y) - 3 * byLogcosh).array() - 8 / count;
}

/// How firmly log cosh holds each output in place, as a negentropy. That goes by the curvature
/// E[g′] − E[y g], which is near 4 (E[G(ν)] − E[G]) unless the centre and the tails disagree.
Vector firmness(const Matrix& w, const Sweep& sweep) {
  const double gaussian = gaussianContrast(Contrast::kLogcosh);
  const Vector curvatures = sweep.slope - sweep.cross.cwiseProduct(w).rowwise().sum();
  return (gaussian - curvatures.array() / 4).unaryExpr(&negentropy);
}

}  // namespace

Indices doubtfulSources(const WhiteSamples& samples, const Matrix& w, const Sweep& sweep,
                        const Indices& gaussian) {
  constexpr Index kMostWeak = 8;
  constexpr Index kMostToSearchBlindly = 24;
  const Vector negentropies = negentropiesIn(sweep, Estimate::kLogcosh);
  const Vector unexplained = unexplainedNegentropies(samples, w, negentropies);
  const Vector holds = firmness(w, sweep).cwiseMin(negentropies);
  // With few samples, a blend can seem firm by chance.
  const double weakHold = 0.04 + 60 / static_cast<double>(samples.count());
  // Among many directions, a search finds no shape that their joint moments do not hint at.
  const bool noise = std::ssize(gaussian) > kMostToSearchBlindly &&
                     !hiddenShapes(samples, w(gaussian, Eigen::placeholders::all)).any();
  Indices doubtful = noise ? Indices{} : gaussian;
  Index rank = std::ssize(gaussian);
  for (const Index i : descendingOrder(-holds)) {
    if (std::ranges::find(gaussian, i) != gaussian.end()) continue;
    const bool weak = rank++ < kMostWeak && holds[i] < weakHold;
    // Its angle to an output is told far better by that output's shape than by its own log cosh.
    const bool outweighed = 3 * holds[i] < unexplained.maxCoeff();
    if (weak || outweighed || unexplained[i] > 0) doubtful.push_back(i);
  }
  return doubtful;
}

}  // namespace lf

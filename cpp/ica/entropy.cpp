#include "ica/entropy.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "linalg/simd.h"

namespace lf {
namespace {

constexpr double kReach = 8;  // Standard deviations. All that lies beyond shares one bin.

/// Row j holds the powers of t in the share that bin c + j gets of a sample in cell c.
constexpr std::array<std::array<double, 4>, 4> kSpline{
    {{1. / 6, -.5, .5, -1. / 6}, {4. / 6, 0, -1, .5}, {1. / 6, .5, .5, -.5}, {0, 0, 0, 1. / 6}}};

/// The four bins at either end count as one, so that G is level where samples are clamped.
Index binOf(Index cell, Index j, Index cells) {
  return std::clamp<Index>(cell + j, 3, cells - 1) - 3;
}

/// Calls use(i, 4 · cell, t) for each sample.
template <class T, class Use>
void locate(const T* y, Index count, double cellsPerUnit, Index cells, const Use& use) {
  // Added to 2⁵² · 1.5, a number is rounded, and stands as an integer in the lowest bits.
  constexpr double kRounder = 0x1.8p52;
  const auto middle = static_cast<double>(cells - 1) / 2;
  const auto scale = simd::splat(cellsPerUnit);
  const auto centre = simd::splat(middle);
  const auto least = simd::splat(-middle);
  const auto rounder = simd::constant(kRounder);
  const auto half = simd::constant(0.5);
  for (Index i = 0; i < count; i += 2) {
    const bool both = i + 1 < count;
    const simd::Doubles pair = both ? simd::loadAs<double>(y + i) : simd::splat(double{y[i]});
    // A NaN goes to the top, and so stays within the table.
    const simd::Doubles place = centre - simd::max(least, -simd::max(pair * scale, least));
    const simd::Doubles rounded = place + rounder;
    const simd::Doubles t = place - (rounded - rounder) + half;
    const auto bits = std::bit_cast<simd::Bits<float>>(rounded) << 2;
    use(i, bits[0], t[0]);
    if (both) use(i + 1, bits[2], t[1]);
  }
}

}  // namespace

EntropyEstimator::EntropyEstimator(Index samples)
    : samples_(static_cast<double>(samples)),
      cellsPerUnit_(std::min(std::pow(samples_, 0.2) / 1.5, 4.0)),
      cells_(2 * std::lround(kReach * cellsPerUnit_) + 4) {
  // The spline adds a third of a cell squared to the variance.
  const double variance = square(cellsPerUnit_) + 1.0 / 3;
  Vector shares(cells_ - 3);
  double freedom = -2.8;  // The sum, the mean and most of the variance are fixed.
  const Index middle = shares.size() / 2;
  for (Index bin = 0; bin < shares.size(); ++bin) {
    const auto place = static_cast<double>(bin - middle);
    shares[bin] =
        std::exp(-square(place) / (2 * variance)) / std::sqrt(2 * std::numbers::pi * variance);
    freedom += 0.479 * shares[bin] / (shares[bin] + 1 / samples_);  // The spline's ∫ B².
  }
  gaussianEntropy_ = entropyOf(shares) - std::max(freedom, 0.0) / (2 * samples_);
}

// Each bin starts with one sample, which keeps G finite and calm in the tails.
double EntropyEstimator::entropyOf(Vector& shares) const {
  double entropy = 0;
  for (double& value : shares) {
    const double share = value + 1 / samples_;
    value = -std::log(share);
    entropy += share * value;
  }
  return entropy;
}

template <class T>
void EntropyEstimator::addSamples(double* histogram, const T* y, Index count) const {
  locate(y, count, cellsPerUnit_, cells_, [&](Index, Index at, double t) {
    const simd::Doubles low{1, t};
    simd::store(histogram + at, simd::load(histogram + at) + low);
    simd::store(histogram + at + 2, simd::load(histogram + at + 2) + low * (t * t));
  });
}

double EntropyEstimator::negentropy(const double* histogram, double* table) const {
  Vector bins = Vector::Zero(cells_ - 3);
  for (Index cell = 0; cell < cells_; ++cell) {
    for (Index j = 0; j < 4; ++j)
      bins[binOf(cell, j, cells_)] += simd::dot(kSpline[j].data(), histogram + 4 * cell, 4);
  }
  bins /= samples_;
  const double entropy = entropyOf(bins);
  for (Index cell = 0; cell < cells_ && table != nullptr; ++cell) {
    std::fill_n(table + 4 * cell, 4, 0);
    for (Index j = 0; j < 4; ++j)
      simd::addScaled(table + 4 * cell, bins[binOf(cell, j, cells_)], kSpline[j].data(), 4);
  }
  return gaussianEntropy_ - entropy;
}

Vector EntropyEstimator::negentropies(const Rows<float>& y) const {
  Vector result(y.rows());
  Vector histogram(size());
  for (Index i = 0; i < y.rows(); ++i) {
    addSamples(histogram.setZero().data(), &y(i, 0), y.cols());
    result[i] = negentropy(histogram.data());
  }
  return result;
}

template <class T>
double EntropyEstimator::applyTable(const double* table, T* y, T* slopes, Index count) const {
  const double scale = cellsPerUnit_;
  double total = 0;
  locate(y, count, scale, cells_, [&](Index i, Index at, double t) {
    const double cubic = 3 * table[at + 3] * t;
    const double inner = 2 * table[at + 2] + cubic;
    const double slope = scale * scale * (inner + cubic);
    y[i] = static_cast<T>(scale * (table[at + 1] + inner * t));
    slopes[i] = static_cast<T>(slope);
    total += slope;
  });
  return total;
}

template void EntropyEstimator::addSamples(double*, const float*, Index) const;
template void EntropyEstimator::addSamples(double*, const double*, Index) const;
template double EntropyEstimator::applyTable(const double*, float*, float*, Index) const;
template double EntropyEstimator::applyTable(const double*, double*, double*, Index) const;

}  // namespace lf

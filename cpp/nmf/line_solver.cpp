#include "nmf/line_solver.h"

#include "linalg/products.h"
#include "linalg/simd.h"

namespace lf {
namespace {

/// A Poisson mean counts as at least this share of its entry, so that an entry which no component
/// can make has a finite loss.
constexpr double kLeastShare = 1e-12;

// Compiled once: the rows are short, and there are many calls.
[[gnu::noinline]] double dot(const double* a, const double* b, Index count) {
  return simd::dot(a, b, count);
}

[[gnu::noinline]] void addScaled(double* y, double a, const double* x, Index count) {
  simd::addScaled(y, a, x, count);
}

}  // namespace

HeldFactor::HeldFactor(Matrix rows, Penalty penalty)
    : rows(std::move(rows)), sums(Vector::Zero(this->rows.cols())), penalty(std::move(penalty)) {
  for (Index j = 0; j < this->rows.rows(); ++j)
    addScaled(sums.data(), 1, this->rows.row(j).data(), sums.size());
}

void LineSolver::take(const Line& line) {
  const bool isPoisson = loss_ == NmfLoss::kPoisson;
  rows_.clear();
  values_.clear();
  const bool isWhole = line.omitsZeros || std::ssize(line.values) == held_->rows.rows();
  sums_ = held_->sums;
  if (!isWhole || !isPoisson) sums_.setZero();
  for (std::size_t at = 0; at < line.values.size(); ++at) {
    const double* row = held_->rows.row(line.indices[at]).data();
    if (isPoisson && !isWhole) addScaled(sums_.data(), 1, row, sums_.size());
    if (isPoisson && line.values[at] == 0) continue;
    rows_.push_back(row);
    values_.push_back(line.values[at]);
  }
  means_.resize(values_.size());
}

double LineSolver::meanAt(Index entry, const double* h) const {
  const double mean = dot(rows_[entry], h, sums_.size());
  return loss_ == NmfLoss::kPoisson ? mean + kLeastShare * values_[entry] : mean;
}

double LineSolver::lossAt(const double* h) const {
  double loss = dot(sums_.data(), h, sums_.size());
  for (Index at = 0; at < std::ssize(values_); ++at) {
    const double x = values_[at];
    const double mean = meanAt(at, h);
    loss += loss_ == NmfLoss::kPoisson ? x * (std::log(x / mean) - 1) : square(x - mean) / 2;
  }
  return std::max(loss, 0.0);
}

void LineSolver::findGradient(const double* h) {
  const auto& [linear, ridge] = held_->penalty;
  gradient_ = sums_;
  for (Index c = 0; c < sums_.size(); ++c) gradient_[c] += linear[c] + ridge[c] * h[c];
  for (Index at = 0; at < std::ssize(values_); ++at) {
    const double mean = means_[at] = meanAt(at, h);
    const double slope = loss_ == NmfLoss::kPoisson ? -values_[at] / mean : mean - values_[at];
    addScaled(gradient_.data(), slope, rows_[at], sums_.size());
  }
}

// Only the components that can move get a curvature, and in sparse codes they are few.
void LineSolver::findStep(const double* h, int sweeps) {
  Indices free;
  for (Index c = 0; c < sums_.size(); ++c) {
    if (h[c] > 0 || gradient_[c] < 0) free.push_back(c);
  }
  const Index count = std::ssize(free);
  Matrix roots(std::ssize(values_), count);
  for (Index at = 0; at < roots.rows(); ++at) {
    const double weight = loss_ == NmfLoss::kPoisson ? std::sqrt(values_[at]) / means_[at] : 1;
    for (Index i = 0; i < count; ++i) roots(at, i) = weight * rows_[at][free[i]];
  }
  Matrix curvature = Matrix::Zero(count, count);
  if (roots.size() > 0) addGram<double>(curvature, roots);
  mirrorLower(curvature);
  Vector slopes(count);
  for (Index i = 0; i < count; ++i) {
    curvature(i, i) += held_->penalty.ridge[free[i]] + 1e-200;
    slopes[i] = gradient_[free[i]];
  }

  step_.setZero(sums_.size());
  double total = 0;
  for (double gain = 1; sweeps-- > 0 && gain > 1e-6 * total; total += gain) {
    gain = 0;
    for (Index i = 0; i < count; ++i) {
      const Index c = free[i];
      const double moved = std::max(step_[c] - slopes[i] / curvature(i, i), -h[c]);
      const double change = moved - std::exchange(step_[c], moved);
      gain -= change * slopes[i];
      if (change != 0) addScaled(slopes.data(), change, curvature.row(i).data(), count);
    }
  }
}

// With t the relative change of a mean, −log(1 + t) ≤ −t + t² / 2(1 + min(t, 0)).
double LineSolver::safeShare(double slope) const {
  double deepest = 0;
  double bound = slope;
  for (Index at = 0; at < std::ssize(values_); ++at) {
    const double t = dot(rows_[at], step_.data(), step_.size()) / means_[at];
    deepest = std::max(deepest, -t);
    bound += values_[at] * t * t / (2 * (1 + std::min(t, 0.0)));
  }
  return deepest < 1 && bound <= 0 ? 1 : 1 / (1 + deepest);
}

double LineSolver::improve(double* h, int sweeps) {
  const Index k = sums_.size();
  const bool isPoisson = loss_ == NmfLoss::kPoisson;
  findGradient(h);
  if (isPoisson) {
    // Newton's step at most doubles a mean that is far too small. One of EM mends that at once.
    for (Index c = 0; c < k; ++c) {
      const double cost = sums_[c] + held_->penalty.linear[c];
      if (cost > 0) h[c] *= std::max(1 - gradient_[c] / cost, 0.0);
    }
    findGradient(h);
  }
  findStep(h, sweeps);
  const double slope = dot(gradient_.data(), step_.data(), k);
  addScaled(h, isPoisson ? safeShare(slope) : 1, step_.data(), k);
  return -slope;
}

}  // namespace lf

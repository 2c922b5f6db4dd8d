#include "factors/ordinal_model.h"

#include <algorithm>

#include "linalg/products.h"
#include "linalg/small_inverse.h"
#include "runtime/error.h"
#include "runtime/finite.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

/// log P(low < z + t < high) at t = 0, for a standard normal z, with its slope and −curvature in t.
struct Interval {
  double logChance;
  double slope;
  double weight;

  static Interval of(double low, double high) {
    // In the lower tail the two chances do not cancel.
    const double sign = low + high > 0 ? -1 : 1;
    const double a = std::min(sign * low, sign * high);
    const double b = std::max(sign * low, sign * high);
    if (b < -30) return {-b * b / 2 - std::log(-b) - 0.919, sign * (b + 1 / b), 1};
    const double chance = normalBelow(b) - normalBelow(a);
    const double atA = normalDensity(a) / chance;
    const double atB = normalDensity(b) / chance;
    return {std::log(chance), sign * (atA - atB), square(atA - atB) - a * atA + b * atB};
  }
};

/// Newton's method on the log-posterior of one row at a time, which is concave.
class ModeFinder {
 public:
  explicit ModeFinder(const OrdinalModel& model)
      : model_(&model),
        k_(model.responses.components()),
        prior_(model.responses.factorCorrelation),
        curvature_(k_, k_),
        gradient_(k_),
        step_(k_),
        categories_(model.items.size()) {
    invertInPlace(prior_.data(), k_, k_);
    for (const Item& item : model.items) {
      lowest_ = std::min(lowest_, item.categories[0]);
      highest_ = std::max(highest_, item.categories[item.size() - 1]);
    }
  }

  /// Writes the mode for row i into h, and gives the inverse curvature there.
  const Matrix& find(const Matrix& x, Index i, double* h) {
    for (Index j = 0; j < x.cols(); ++j) categories_[j] = categoryOf(x(i, j), i, j);
    std::fill_n(h, k_, 0.0);
    double best = -kInfinity;
    double length = 1;
    for (int iteration = 0; iteration < 100; ++iteration) {
      const double value = evaluate(h);
      invertInPlace(curvature_.data(), k_, k_);
      if (value < best - 1e-9) {
        length /= 2;
        simd::addScaled(h, -length, step_.data(), k_);
        continue;
      }
      best = value;
      length = 1;
      solveInto(h);
      if (simd::dot(step_.data(), step_.data(), k_) < 1e-8) break;
    }
    return curvature_;
  }

  /// Moves a mode by I⁻¹ Φ⁻¹ h, where I is the information of the answers alone.
  void removePrior(Index i, double* h) {
    evaluate(h);
    for (Index c = 0; c < k_; ++c) {
      gradient_[c] = simd::dot(prior_.row(c).data(), h, k_);
      for (Index e = 0; e < k_; ++e) curvature_(c, e) -= prior_(c, e);
    }
    if (!std::isfinite(invertInPlace(curvature_.data(), k_, k_)) || curvature_.maxCoeff() > 1e9) {
      throw RowError("rank", i,
                     " has too few entries for Bartlett scores. Regression scores always exist.");
    }
    solveInto(h);
  }

 private:
  /// The nearest, for an answer that only other items had in the fit. −1 for a gap.
  [[nodiscard]] Index categoryOf(double answer, Index i, Index j) const {
    if (std::isnan(answer)) return -1;
    if (answer < lowest_ || answer > highest_) {
      throw RowError("option", i,
                     text(", ", nameColumn(j), " is ", answer, ", but the fitted answers ran from ",
                          lowest_, " to ", highest_, ". If it means missing, make it NaN."));
    }
    const Vector& known = model_->items[j].categories;
    Index c = 0;
    while (c + 1 < known.size() && 2 * answer > known[c] + known[c + 1]) ++c;
    return c;
  }

  double evaluate(const double* h) {
    curvature_ = prior_;
    for (Index c = 0; c < k_; ++c) gradient_[c] = -simd::dot(prior_.row(c).data(), h, k_);
    double value = simd::dot(gradient_.data(), h, k_) / 2;
    for (Index j = 0; j < std::ssize(categories_); ++j) {
      if (categories_[j] < 0) continue;
      const Item& item = model_->items[j];
      const double* w = model_->responses.loadings.row(j).data();
      const double centre = simd::dot(w, h, k_);
      const double factor = 1 / std::sqrt(model_->responses.noise[j]);
      const Interval interval = Interval::of(factor * (item.edge(categories_[j]) - centre),
                                             factor * (item.edge(categories_[j] + 1) - centre));
      value += interval.logChance;
      for (Index c = 0; c < k_; ++c) {
        gradient_[c] += factor * interval.slope * w[c];
        simd::addScaled(curvature_.row(c).data(), square(factor) * interval.weight * w[c], w, k_);
      }
    }
    return value;
  }

  /// With the curvature inverted.
  void solveInto(double* h) {
    for (Index c = 0; c < k_; ++c) {
      step_[c] = simd::dot(curvature_.row(c).data(), gradient_.data(), k_);
      h[c] += step_[c];
    }
  }

  const OrdinalModel* model_;
  Index k_;
  Matrix prior_;  // Φ⁻¹
  Matrix curvature_;
  Vector gradient_;
  Vector step_;
  Indices categories_;
  double lowest_ = kInfinity;
  double highest_ = -kInfinity;
};

}  // namespace

// An answer is a sum of steps, and a step at τ has the covariance φ(τ) with the response.
Vector OrdinalModel::slopes() const {
  Vector result = Vector::Zero(responses.features());
  for (Index j = 0; j < result.size(); ++j) {
    const auto& [categories, thresholds] = items[j];
    for (Index c = 0; c < thresholds.size(); ++c) {
      result[j] += (categories[c + 1] - categories[c]) * normalDensity(thresholds[c]);
    }
  }
  return result;
}

GaussianModel OrdinalModel::linearized() const {
  const Vector scale = slopes();
  GaussianModel model = responses.inUnits(scale, responses.mean);
  for (Index j = 0; j < scale.size(); ++j) {
    const Item& item = items[j];
    double mean = 0;
    double squares = 0;
    for (Index c = 0; c < item.size(); ++c) {
      const double share = normalBelow(item.edge(c + 1)) - normalBelow(item.edge(c));
      const double above = item.categories[c] - item.categories[0];
      mean += share * above;
      squares += share * above * above;
    }
    model.mean[j] = item.categories[0] + mean;
    model.noise[j] += squares - square(mean) - square(scale[j]);
  }
  return model;
}

Matrix OrdinalModel::scores(const Matrix& x, Scores kind) const {
  hasGaps<double>(x);
  Matrix result(x.rows(), responses.components());
  forEachBlock({x.rows(), 256}, [&](Range range) {
    ModeFinder finder(*this);
    for (Index i = range.first; i < range.end(); ++i) {
      finder.find(x, i, result.row(i).data());
      if (kind == Scores::kBartlett) finder.removePrior(i, result.row(i).data());
    }
  });
  requireNoOverflow(allFinite<double>(result));
  return result;
}

Matrix OrdinalModel::scoreCovariance(const Matrix& x) const {
  Vector mode(responses.components());
  Matrix covariance = ModeFinder(*this).find(x, 0, mode.data());
  mirrorLower(covariance);
  return covariance;
}

Matrix OrdinalModel::sample(Index count, Seed seed) const {
  Matrix x = responses.sample(count, seed);
  for (Index at = 0; at < x.size(); ++at) {
    const Item& item = items[at % x.cols()];
    Index c = 0;
    while (c + 1 < item.size() && x(at) > item.thresholds[c]) ++c;
    x(at) = item.categories[c];
  }
  return x;
}

}  // namespace lf

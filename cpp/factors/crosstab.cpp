// By Plackett's identity, with ρ = sin θ,
//   ∂Φ₂(h, k) / ∂θ = exp(−(h² + k² − 2 h k sin θ) / (2 cos² θ)) / 2π,
// so each of Newton's steps integrates only from the last one.
#include "factors/crosstab.h"

#include <algorithm>
#include <array>

namespace lf {
namespace {

constexpr double kLargestCorrelation = 0.9999;

/// Below this, a difference of four integrals has no digits left.
constexpr double kLeastChance = 1e-13;

/// Gauss and Legendre's six points, which lie in pairs about 0.
constexpr std::array kNodes{0.2386191860831969, 0.6612093864662645, 0.9324695142031521};
constexpr std::array kWeights{0.4679139345726910, 0.3607615730481386, 0.1713244923791704};

/// Adds weight · ∂Φ₂/∂θ at each pair of thresholds.
void addSlopes(Matrix& sums, const Item& first, const Item& second, double angle, double weight) {
  const double sine = std::sin(angle);
  const double factor = -0.5 / (1 - sine * sine);
  weight /= 2 * std::numbers::pi;
  for (Index a = 1; a < first.size(); ++a) {
    const double h = first.thresholds[a - 1];
    for (Index b = 1; b < second.size(); ++b) {
      const double k = second.thresholds[b - 1];
      sums(a, b) += weight * std::exp(factor * (h * h + k * k - 2 * h * k * sine));
    }
  }
}

double overCell(const Matrix& corners, Index a, Index b) {
  return corners(a + 1, b + 1) - corners(a, b + 1) - corners(a + 1, b) + corners(a, b);
}

}  // namespace

Crosstab::Crosstab(const Answers& answers, Index i, Index j)
    : answers_(&answers),
      i_(i),
      j_(j),
      first_(&answers.items()[i]),
      second_(&answers.items()[j]),
      counts_(Matrix::Zero(first_->size() + 1, second_->size() + 1)),
      excess_(counts_),
      slopes_(counts_),
      bends_(counts_) {
  std::array<std::int32_t, square(Answers::kMostCategories + 1)> tally{};
  const std::uint8_t* a = answers.codes(i);
  const std::uint8_t* b = answers.codes(j);
  const Index stride = counts_.cols();
  for (Index row = 0, rows = answers.rows(); row < rows; ++row) ++tally[a[row] * stride + b[row]];
  std::copy_n(tally.begin(), counts_.size(), counts_.data());
  if (orderAnswers()) maximize();
}

// If all rows that differ in both items do so the same way round, the most likely correlation is
// ±1, however few the rows. Then half a row moves from each of the two nearest such cells to the
// other corners of their rectangle, which keeps the margins (Savalei 2011).
/// Tells whether any two rows differ in both items.
bool Crosstab::orderAnswers() {
  const Index width = second_->size();
  const Index cells = first_->size() * width;
  int direction = 0;
  Index nearest = 2 * Answers::kMostCategories;
  std::array<Index, 4> corners{};
  for (Index p = 0; p < cells; ++p) {
    const Index a = p / width;
    const Index b = p % width;
    for (Index q = (a + 1) * width; q < cells && counts_(a, b) > 0; ++q) {
      const Index c = q / width;
      const Index e = q % width;
      if (e == b || counts_(c, e) == 0) continue;
      const int way = e > b ? 1 : -1;
      if (way == -direction) return true;
      direction = way;
      if (c - a + std::abs(e - b) >= nearest) continue;
      nearest = c - a + std::abs(e - b);
      corners = {a, b, c, e};
    }
  }
  if (direction == 0) return false;
  const auto [a, b, c, e] = corners;
  counts_(a, b) -= 0.5;
  counts_(c, e) -= 0.5;
  counts_(a, e) += 0.5;
  counts_(c, b) += 0.5;
  wasCorrected_ = true;
  return true;
}

void Crosstab::moveTo(double correlation) {
  for (const double goal = std::asin(correlation); angle_ != goal;) {
    // A stride keeps its distance from the pole at ±π/2, for 14 digits.
    const double reach = (std::numbers::pi / 2 - std::abs(angle_)) / 5;
    const double next = std::clamp(goal, angle_ - reach, angle_ + reach);
    const double half = (next - angle_) / 2;
    for (std::size_t point = 0; point < 6; ++point) {
      const double node = point % 2 == 0 ? kNodes[point / 2] : -kNodes[point / 2];
      addSlopes(excess_, *first_, *second_, angle_ + half * (1 + node), half * kWeights[point / 2]);
    }
    angle_ = next;
  }
  const double r = correlation;
  const double rest = 1 - r * r;
  slopes_.setZero();
  addSlopes(slopes_, *first_, *second_, angle_, 1 / std::sqrt(rest));
  for (Index a = 1; a < first_->size(); ++a) {
    for (Index b = 1; b < second_->size(); ++b) {
      const double h = first_->thresholds[a - 1];
      const double k = second_->thresholds[b - 1];
      bends_(a, b) = slopes_(a, b) * (r + (h - r * k) * (k - r * h) / rest) / rest;
    }
  }
}

Crosstab::Cell Crosstab::cell(Index a, Index b) const {
  const double chance = answers_->share(i_, a) * answers_->share(j_, b) + overCell(excess_, a, b);
  return {std::max(chance, kLeastChance), overCell(slopes_, a, b), overCell(bends_, a, b)};
}

// Newton's method within a bracket, from the estimate that is right to first order.
void Crosstab::maximize() {
  double rows = 0;
  for (Index a = 0; a < first_->size(); ++a) {
    for (Index b = 0; b < second_->size(); ++b) {
      rows += counts_(a, b);
      correlation_ += counts_(a, b) * answers_->score(i_, a) * answers_->score(j_, b);
    }
  }
  correlation_ = std::clamp(correlation_ / rows, -0.85, 0.85);
  double low = -kLargestCorrelation;
  double high = kLargestCorrelation;
  for (int iteration = 0; iteration < 100; ++iteration) {
    moveTo(correlation_);
    double slope = 0;
    double bend = 0;
    for (Index a = 0; a < first_->size(); ++a) {
      for (Index b = 0; b < second_->size(); ++b) {
        const Cell here = cell(a, b);
        const double score = here.slope / here.chance;
        slope += counts_(a, b) * score;
        bend += counts_(a, b) * (here.bend / here.chance - score * score);
      }
    }
    (slope > 0 ? low : high) = correlation_;
    double next = correlation_ - slope / bend;
    const bool isNewton = bend < 0 && next >= low && next <= high;
    if (!isNewton) next = (low + high) / 2;
    const double step = std::abs(next - std::exchange(correlation_, next));
    if (step < (isNewton ? 1e-4 * (1 - next * next) : 1e-8)) return;
  }
}

// With s = ∂ log P / ∂ρ, the estimate errs by (Σ s − Σ_τ (Σ s ∂ log P / ∂τ) δτ) / Σ s². A threshold
// errs by δτ = Σ ([below τ] − Φ(τ)) / (n φ(τ)), and ∂P/∂τ = ± φ(τ) P(the other answer | τ).
Matrix Crosstab::influence() {
  moveTo(correlation_);
  Matrix result = Matrix::Zero(counts_.rows(), counts_.cols());
  Matrix pulls = result;  // n s / P
  double information = 0;
  for (Index a = 0; a < first_->size(); ++a) {
    for (Index b = 0; b < second_->size(); ++b) {
      const Cell here = cell(a, b);
      result(a, b) = here.slope / here.chance;
      pulls(a, b) = counts_(a, b) * result(a, b) / here.chance;
      information += counts_(a, b) * square(result(a, b));
    }
  }
  const double spread = std::sqrt(1 - square(correlation_));
  // For one item's thresholds. Its categories lie `own` apart in the tables, the other's `other`.
  const auto allowFor = [&](Index j, const Item& partner, Index own, Index other) {
    const Item& item = answers_->items()[j];
    for (Index c = 1; c < item.size(); ++c) {
      const double threshold = item.edge(c);
      double effect = 0;
      double below = 0;
      for (Index b = 0; b < partner.size(); ++b) {
        const double upTo = normalBelow((partner.edge(b + 1) - correlation_ * threshold) / spread);
        effect += (upTo - below) * (pulls((c - 1) * own + b * other) - pulls(c * own + b * other));
        below = upTo;
      }
      below = normalBelow(threshold);
      for (Index a = 0; a < item.size(); ++a) {
        const double error = ((a < c ? 1 : 0) - below) / answers_->counts()[j];
        for (Index b = 0; b <= partner.size(); ++b) result(a * own + b * other) -= effect * error;
      }
    }
  };
  allowFor(i_, *second_, result.cols(), 1);
  allowFor(j_, *first_, 1, result.cols());
  for (Index at = 0; at < result.size(); ++at) result(at) *= information > 0 ? 1 / information : 0;
  return result;
}

}  // namespace lf

// Take one typical row out of a fit to N + 1 rows. The eigenvalues l then fall to the zeros μ of
//   h(z) = 1 + Σ l / (z − l) / N,
// and the row's squared score on the axis of each μ is N² / Σ l / (μ − l)². That is what a new row
// would score (it is the estimator of Mestre 2008), and it gives the means of T² and Q. Their
// spreads come from the true eigenvalues' sums of squares and cubes, as in Jackson and Mudholkar
// (1979). All variances here are shares of the total.
#include "pca/outlier_laws.h"

#include <numbers>

#include "linalg/conventions.h"

namespace lf {
namespace {

/// Of the true covariance beyond the axes: Σ λ, Σ λ² and Σ λ³, which are Q's first three cumulants
/// over 1, 2 and 8.
struct Remainder {
  double sum = 0;
  double squares = 0;
  double cubes = 0;

  /// The bounds hold for any eigenvalues.
  void bound() {
    squares = std::min(squares, square(sum));
    cubes = std::max(std::min(cubes, squares * std::sqrt(squares)), square(squares) / sum);
  }
};

class Spectrum {
 public:
  /// Without `distances`, the remainder comes from the eigenvalues.
  Spectrum(const PrincipalAxes& axes, Index count, const RowDistances* distances)
      : total_(axes.totalVariance()),
        rows_(std::max(axes.columns.count - (axes.centred ? 1 : 0), 1.0)),
        inflation_(axes.centred ? (rows_ + 2) / (rows_ + 1) : 1),
        unit_(total_ * axes.columns.count / (axes.columns.count - 1)),
        floor_(1e-15 + axes.roundingVariance() / total_) {
    // A fit to one row fewer has no room for the last of as many axes as rows.
    const auto room = static_cast<Index>(std::ceil(rows_)) - 1;
    kept_ = count < axes.features() ? std::min(count, std::max<Index>(room, 1)) : count;
    free_ = std::max(rows_ - static_cast<double>(kept_), 1.0);
    directions_ = static_cast<double>(std::max<Index>(axes.features() - kept_, 1));
    values_.resize(kept_ + kNodes);
    for (Index i = 0; i < kept_; ++i) values_[i] = axes.pairs.values[i] / total_;
    masses_ = values_;
    distances ? measureRemainder(*distances) : deriveRemainder(axes);
    hasRemainder_ = count < axes.features() && rest_.sum > floor_;
    if (!hasRemainder_) return;
    rest_.squares = std::max(rest_.squares, square(rest_.sum) / directions_ / 100);
    rest_.bound();
    placeNodes(distances != nullptr);
  }

  /// A new row's variance along an axis, over that of the fitted rows.
  [[nodiscard]] double ratio(Index axis) const {
    double h = 1;
    for (Index j = kept_; hasRemainder_ && j < values_.size(); ++j)
      h += masses_[j] / (values_[axis] - values_[j]) / rows_;
    return 1 / square(h);
  }

  [[nodiscard]] OutlierLaws laws() const {
    const auto k = static_cast<double>(kept_);
    if (!hasRemainder_) {  // Hotelling's law is then exact, and Q is only rounding.
      const double dof = std::max(rows_ - k + 1, 1.0);
      return {{k, dof, 0, inflation_ * k * rows_ / dof}, {1, free_ + 10, 0, floor_ * unit_}};
    }
    double t2 = 0;
    double q = 0;
    for (Index i = 0; i < values_.size(); ++i) {
      const auto [variance, squaredScore] = withoutOneRow(i);
      (i < kept_ ? t2 : q) += i < kept_ ? squaredScore / variance : squaredScore;
    }
    q = std::max(q, rest_.sum);
    const double growth = q / rest_.sum;
    Remainder rest{q, std::max(rest_.squares * square(growth), square(q) / directions_),
                   rest_.cubes * growth * square(growth)};
    // An axis that is more than noise spends a row, and its error leaks a row's share into Q.
    double spent = 0;
    double ratios = kTiny;
    double squaredRatios = square(kTiny);
    for (Index i = 0; i < kept_; ++i) {
      const double strength = std::sqrt(ratio(i));
      const double leak = strength * q / rows_;
      spent += strength;
      ratios += square(strength);
      squaredRatios += square(square(strength));
      rest.squares += square(leak);
      rest.cubes += leak * square(leak);
    }
    rest.bound();
    const double left = std::max(rows_ - spent, 1.0);
    const double spread = square(rest.squares) / rest.cubes;
    const double entries = square(spread) / rest.squares;
    const double unit = unit_ * inflation_;
    return {{square(ratios) / squaredRatios, left + 1, 0,
             inflation_ * std::max(t2 * left / (left + 1), kTiny)},
            {entries, entries * left, unit * (q - spread), unit * spread}};
  }

  /// What T² and Q of the fitted rows would be, were they new.
  [[nodiscard]] std::pair<Vector, Vector> asIfNew(const RowDistances& distances) const {
    Vector t2 = Vector::Zero(distances.q.size());
    Vector q = distances.q;
    for (Index c = 0; c < kept_; ++c) {
      const double share = ratio(c);
      for (Index i = 0; i < q.size(); ++i) {
        t2[i] += share * square(distances.scores(c, i));
        q[i] += (1 - share) * values_[c] * square(distances.scores(c, i));
      }
    }
    q *= unit_ * inflation_;
    return {t2, q};
  }

 private:
  static constexpr Index kNodes = 4;
  static constexpr double kTiny = 1e-30;

  /// Chance spreads the fitted eigenvalues, which their moments about the mean do not count.
  void deriveRemainder(const PrincipalAxes& axes) {
    auto [sum, squares, cubes] = axes.powersBeyond.value_or(std::array<double, 3>{});
    for (Index i = kept_; i < axes.rank; ++i) {
      const double value = axes.pairs.values[i] / total_;
      sum += value;
      squares += square(value);
      cubes += value * square(value);
    }
    const double mean = sum / free_;
    rest_ = {sum, squares - mean * sum, cubes - mean * (3 * squares - 2 * mean * sum)};
  }

  void measureRemainder(const RowDistances& distances) {
    const auto count = static_cast<double>(distances.q.size());
    const double mean = distances.q.sum() / count;
    rest_.sum = 1;
    for (Index i = 0; i < kept_; ++i) rest_.sum -= values_[i];
    for (const double q : distances.q) {
      rest_.squares += square(q - mean) / (2 * count);
      rest_.cubes += (q - mean) * square(q - mean) / (8 * count);
    }
  }

  /// Stands in for the fitted eigenvalues beyond the axes, weighted by their size: a semicircle of
  /// the same mean and variance, which is exact for white noise, at its Gaussian nodes.
  void placeNodes(bool isMeasured) {
    using std::numbers::phi;
    constexpr std::array kPlaces{phi, phi - 1, 1 - phi, -phi};
    constexpr std::array kWeights{0.1381966, 0.3618034, 0.3618034, 0.1381966};
    const double last = values_[kept_ - 1];
    const double chance = rest_.sum / free_;
    double typical = rest_.squares / rest_.sum;
    // Rows with heavy tails overstate it, and the edge of its noise cannot pass the last axis.
    if (isMeasured) typical = std::min(typical, square(std::sqrt(last) - std::sqrt(chance)));
    const double mean = std::min(chance + typical, 0.999 * last);
    const double variance = chance * typical + rest_.cubes / rest_.sum - square(typical);
    const double spread = std::min(std::sqrt(variance), std::min(mean, last - mean) / 2);
    for (Index j = 0; j < kNodes; ++j) {
      values_[kept_ + j] = mean + kPlaces[j] * spread;
      masses_[kept_ + j] = kWeights[j] * rest_.sum;
    }
  }

  /// The zero of h just below an eigenvalue, and the squared score there.
  [[nodiscard]] std::pair<double, double> withoutOneRow(Index axis) const {
    constexpr int kHalvings = 26;
    const double value = values_[axis];
    double far = value - (axis + 1 < values_.size() ? values_[axis + 1] : -1 / rows_);
    double near = 1e-15 * std::min(far, value);
    double slope = 0;
    if (!(far > 0)) return {value, 0};
    for (int halving = 0; halving < kHalvings; ++halving) {
      const double fall = std::sqrt(near * far);
      double h = rows_;
      slope = 0;
      for (Index j = 0; j < values_.size(); ++j) {
        const double inverse = 1 / (value - values_[j] - fall);
        h += masses_[j] * inverse;
        slope += masses_[j] * inverse * inverse;
      }
      (h < 0 ? near : far) = fall;
    }
    return {value - near, square(rows_) / slope};
  }

  double total_;
  double rows_;       // N
  double inflation_;  // The mean is fitted too.
  double unit_;       // The total variance, with divisor n − 1.
  double floor_;      // What rounding gives Q.
  double free_;       // The rows that the axes leave over.
  double directions_;
  Index kept_;
  Vector values_;  // Those of the axes, and then the nodes.
  Vector masses_;
  Remainder rest_;
  bool hasRemainder_;
};

/// If far more or fewer of the `values` pass the law's 1% limit, lays it through their upper tail.
void holdTo(const Vector& values, ShiftedF& law) {
  constexpr double kChance = 0.01;
  constexpr Index kFewestAbove = 5;
  const Index count = values.size();
  const double limit = law.limit(kChance);
  const double expected = kChance * static_cast<double>(count);
  double excess = -expected;
  for (const double value : values) excess += value > limit ? 1 : 0;
  if (count < 20 * kFewestAbove || square(excess) <= 6 * expected) return;

  const Indices order = descendingOrder(values);
  const auto limitAt = [&](Index place) {
    return law.limit(static_cast<double>(place) / static_cast<double>(count + 1));
  };
  const Index upper = std::max(count / 100, kFewestAbove);
  const Index lower = count / 10;
  const double top = values[order[upper - 1]];
  const double stretch = (top - values[order[lower - 1]]) / (limitAt(upper) - limitAt(lower));
  if (!(stretch > 1e-6)) return;  // They are tied.
  law.shift = top - stretch * (limitAt(upper) - law.shift);
  law.scale *= stretch;
}

}  // namespace

OutlierLaws outlierLaws(const PrincipalAxes& axes, Index count) {
  return Spectrum(axes, count, nullptr).laws();
}

template <class T>
OutlierLaws outlierLaws(const PrincipalAxes& axes, Index count, const View<T>& x) {
  constexpr Index kMostRows = 1024;
  if (axes.powersBeyond) return outlierLaws(axes, count);
  const Index stride = divideRoundingUp(x.rows(), kMostRows);
  const Eigen::Map<const Rows<T>, 0, Eigen::OuterStride<>> sample(
      x.data(), x.rows() / stride, x.cols(), stride * x.outerStride());
  const auto distances = RowDistances::of<T, T>(sample, axes, count);
  return Spectrum(axes, count, &distances).laws();
}

OutlierLaws outlierLaws(const PrincipalAxes& axes, Index count, const SparseData& data) {
  constexpr Index kMostRows = 4096;
  const Index stride = divideRoundingUp(data.rows(), kMostRows);
  const SparseData z = data.standardized(axes.columns.mean, axes.unitFactors());
  const RowDistances distances(z.scores(axes.pairs.leading(count).vectors, stride),
                               z.squaredLengths(stride), axes);
  const Spectrum spectrum(axes, count, axes.powersBeyond ? nullptr : &distances);
  OutlierLaws laws = spectrum.laws();
  const auto [t2, q] = spectrum.asIfNew(distances);
  holdTo(t2, laws.t2);
  holdTo(q, laws.q);
  return laws;
}

template OutlierLaws outlierLaws(const PrincipalAxes&, Index, const View<float>&);
template OutlierLaws outlierLaws(const PrincipalAxes&, Index, const View<double>&);

}  // namespace lf

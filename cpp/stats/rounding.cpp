#include "stats/rounding.h"

#include <algorithm>
#include <array>
#include <span>

namespace lf {
namespace {

constexpr int kMostDecades = 20;  // Of a value, on either side of 1.
constexpr int kMostPlaces = 2 * kMostDecades;

double tenTo(int exponent) {
  static constexpr auto kPowers = [] {
    std::array<double, 2 * kMostPlaces + 1> powers{};
    double power = 1;
    for (int i = 0; i <= kMostPlaces; ++i, power *= 10) {
      powers[kMostPlaces + i] = power;
      powers[kMostPlaces - i] = 1 / power;
    }
    return powers;
  }();
  return kPowers[kMostPlaces + exponent];
}

/// The place of the first digit, as an exponent.
int decadeOf(double size) {
  int decade = 0;
  while (size >= tenTo(decade + 1)) ++decade;
  while (size < tenTo(decade)) --decade;
  return decade;
}

bool hasManyValues(std::span<const double> values) {
  std::array<double, 10> seen{};
  auto end = seen.begin();
  return std::ranges::any_of(values, [&](double value) {
    if (std::find(seen.begin(), end, value) == end) *end++ = value;
    return end == seen.end();
  });
}

/// The fewest decimals, and the fewest significant digits, that write every value so far.
struct Notation {
  double precision;
  int decimals = 0;
  int digits = 1;

  /// Tells whether the value has few digits.
  bool admit(double size) {
    if (size == 0) return true;
    const bool isInRange = size >= tenTo(-kMostDecades) && size < tenTo(kMostDecades);
    if (!isInRange) return false;
    const auto fits = [&](int places) {
      const double scaled = size * tenTo(places);
      return std::abs(scaled - std::rint(scaled)) <= (0.6 * precision + 1e-15) * scaled;
    };
    const int decade = decadeOf(size);
    const int mostDigits = precision > kEpsilon<double> ? 7 : 12;
    while (!fits(digits - 1 - decade)) {
      if (++digits > mostDigits) return false;
    }
    while (decimals < digits - 1 - decade && !fits(decimals)) ++decimals;
    return true;
  }

  [[nodiscard]] double lastPlaceOf(double size) const {
    return tenTo(size == 0 ? -decimals : std::max(-decimals, decadeOf(size) + 1 - digits));
  }
};

}  // namespace

template <class T>
Vector roundingSteps(const View<T>& x) {
  const Index count = std::min(x.rows(), std::clamp<Index>(x.rows() / 16, 48, 256));
  Vector steps = Vector::Zero(x.cols());
  std::vector<double> values;
  for (Index j = 0; j < x.cols(); ++j) {
    Notation notation{kEpsilon<T>};
    values.clear();
    for (Index i = 0; i < count; ++i) {
      const double value = x(i * (x.rows() / count), j);
      if (!notation.admit(std::abs(value))) break;
      values.push_back(value);
    }
    if (std::ssize(values) < count || !hasManyValues(values)) continue;
    for (const double value : values) steps[j] += square(notation.lastPlaceOf(std::abs(value)));
    steps[j] = std::sqrt(steps[j] / static_cast<double>(count));
  }
  return steps;
}

// Whole numbers are often exact, as counts are. They are taken to be rounded only if the variance
// is just that of rounding, in a relation among several columns that each span many steps.
Indices directionsBeyondRounding(const Eigenpairs& pairs, const Indices& candidates,
                                 const Vector& steps, const Vector& factors, double rows) {
  const auto d = static_cast<double>(steps.size());
  // With few rows, the least eigenvalues of any data are near 0.
  if (steps.isZero(0) || rows < 3 * d) return candidates;
  const Eigen::ArrayXd variances = steps.cwiseProduct(factors).array().square() / 12;
  const auto isWhole = steps.array() >= 1;
  const double spread = square(1 + std::sqrt((d + 8) / rows));  // Of a sample's eigenvalues.

  Indices beyondDecimals;
  Indices beyondAll;
  bool matches = true;
  Eigen::ArrayXd involvement = Eigen::ArrayXd::Zero(steps.size());
  for (const Index i : candidates) {
    const Eigen::ArrayXd weights = pairs.vectors.row(i).transpose().array().square();
    const double ofDecimals = isWhole.select(0, weights * variances).sum();
    if (pairs.values[i] <= 1.4 * spread * ofDecimals) continue;
    beyondDecimals.push_back(i);
    const double ratio = pairs.values[i] / (weights * variances).sum();
    if (ratio > 1.1 * spread) {
      beyondAll.push_back(i);
      continue;
    }
    matches &= ratio > 0.9 / spread;
    involvement += weights;
  }
  const auto isInvolved = involvement > 0.1 / d;
  const bool coarse = (isInvolved && variances > 1 / (12 * square(8.0))).any();
  return matches && isInvolved.count() >= 4 && !coarse ? beyondAll : beyondDecimals;
}

template Vector roundingSteps(const View<float>&);
template Vector roundingSteps(const View<double>&);

}  // namespace lf

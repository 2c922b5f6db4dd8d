#include "factors/rmsea.h"

#include <algorithm>
#include <cmath>

#include "stats/distributions.h"

namespace lf {
namespace {

/// A Poisson mixture of central chi-squares, whose weights and tails each follow from the last.
double noncentralTail(double x, double dof, double noncentrality) {
  if (noncentrality > 1e4) {
    // A central chi-square with the same first three moments (Pearson 1959).
    const double scale = (dof + 3 * noncentrality) / (dof + 2 * noncentrality);
    const double matched = (dof + 2 * noncentrality) / (scale * scale);
    return chiSquareTail((x - dof - noncentrality) / scale + matched, matched);
  }
  const auto poisson = [](double count, double mean) {
    return std::exp(count * std::log(mean) - mean - std::lgamma(count + 1));
  };
  const double mean = noncentrality / 2;
  const double reach = 7 * std::sqrt(mean) + 20;
  double j = std::floor(std::max(0.0, mean - reach));
  double weight = poisson(j, mean);
  double central = chiSquareTail(x, dof + 2 * j);
  double rise = poisson(dof / 2 + j, x / 2);
  double tail = 0;
  while (++j < mean + reach) {
    tail += weight * central;
    weight *= mean / j;
    central += rise;
    rise *= x / (dof + 2 * j);
  }
  return tail;
}

/// 0 if even that leaves more than `tail`.
double noncentralityAt(double x, double dof, double tail) {
  if (chiSquareTail(x, dof) >= tail) return 0;
  const double reach = 5 * std::sqrt(x) + 10;
  double low = std::max(0.0, x - dof - reach);
  double high = std::max(0.0, x - dof) + reach;
  while (high - low > 1e-8 * (1 + high)) {
    const double middle = (low + high) / 2;
    (noncentralTail(x, dof, middle) < tail ? low : high) = middle;
  }
  return (low + high) / 2;
}

}  // namespace

std::array<double, 2> rmseaInterval(double chiSquare, double dof, double rows) {
  return {std::sqrt(noncentralityAt(chiSquare, dof, 0.05) / (dof * rows)),
          std::sqrt(noncentralityAt(chiSquare, dof, 0.95) / (dof * rows))};
}

}  // namespace lf

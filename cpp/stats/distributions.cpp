#include "stats/distributions.h"

#include <unsupported/Eigen/SpecialFunctions>

#include "runtime/types.h"

namespace lf {
namespace {

/// The cube root of a chi-square is nearly normal (Wilson and Hilferty 1931).
double tailOfLargeChiSquare(double x, double dof) {
  const double variance = 2 / (9 * dof);
  return std::erfc((std::cbrt(x / dof) - 1 + variance) / std::sqrt(2 * variance)) / 2;
}

double noncentralTail(double x, double dof, double noncentrality) {
  if (noncentrality > 1e4) {
    // A central chi-square with the same first three moments (Pearson 1959).
    const double scale = (dof + 3 * noncentrality) / (dof + 2 * noncentrality);
    const double matched = (dof + 2 * noncentrality) / square(scale);
    return tailOfLargeChiSquare((x - dof - noncentrality) / scale + matched, matched);
  }
  // A Poisson mixture of central chi-squares.
  const double mean = noncentrality / 2;
  const double reach = 8 * std::sqrt(mean) + 20;
  double tail = 0;
  for (auto j = static_cast<int>(std::max(0.0, mean - reach)); j < mean + reach; ++j) {
    const double weight = std::exp(j * std::log(mean) - mean - std::lgamma(j + 1));
    tail += weight * chiSquareTail(x, dof + 2 * j);
  }
  return tail;
}

}  // namespace

double chiSquareTail(double x, double dof) {
  if (dof <= 0 || x <= 0) return 1;
  // Eigen's series is cut off at 2,000 terms, too few for a very large dof.
  return dof > 1e5 ? tailOfLargeChiSquare(x, dof) : Eigen::numext::igammac(dof / 2, x / 2);
}

double fTail(double x, double upperDof, double lowerDof) {
  if (x <= 0) return 1;
  if (std::isinf(lowerDof)) return chiSquareTail(upperDof * x, upperDof);
  // Bartlett's chi-square is much quicker, and errs by less than upperDof³ / (48 multiplier²).
  const double multiplier = lowerDof + upperDof / 2 - 1;
  if (multiplier > 1000 && upperDof * square(upperDof) < 0.02 * square(multiplier)) {
    return chiSquareTail(multiplier * std::log1p(upperDof * x / lowerDof), upperDof);
  }
  return Eigen::numext::betainc(lowerDof / 2, upperDof / 2, lowerDof / (lowerDof + upperDof * x));
}

double noncentralityForTail(double x, double dof, double tail) {
  if (chiSquareTail(x, dof) >= tail) return 0;
  double low = 0;
  double high = 2 * x + 50;
  while (high - low > 1e-8 * (1 + high)) {
    const double middle = (low + high) / 2;
    (noncentralTail(x, dof, middle) < tail ? low : high) = middle;
  }
  return (low + high) / 2;
}

}  // namespace lf

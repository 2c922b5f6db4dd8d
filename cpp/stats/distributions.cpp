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

/// Q(a, x), by the series of P below the mean and Legendre's continued fraction above it. Eigen's
/// also computes a derivative, which takes a third of its time and 3 KB of a download.
double gammaTail(double a, double x) {
  const double front = std::exp(a * std::log(x) - x - std::lgamma(a));
  if (x < a + 1) {
    double term = 1 / a;
    double sum = term;
    for (int i = 1; term > kEpsilon<double> * sum; ++i) sum += term *= x / (a + i);
    return 1 - front * sum;
  }
  if (!(front > 0)) return std::isnan(x) ? x : 0;
  // Lentz's method: each step multiplies the fraction by upper · lower.
  double upper = kInfinity;
  double lower = 1 / (x + 1 - a);
  double fraction = lower;
  for (int i = 1; std::abs(upper * lower - 1) > 4 * kEpsilon<double>; ++i) {
    const double numerator = i * (a - i);
    const double denominator = x + 1 - a + 2 * i;
    lower = 1 / (denominator + numerator * lower);
    upper = denominator + numerator / upper;
    fraction *= upper * lower;
  }
  return front * fraction;
}

}  // namespace

double chiSquareTail(double x, double dof) {
  if (dof <= 0 || x <= 0) return 1;
  // The terms that are needed grow as the root of dof.
  return dof > 1e5 ? tailOfLargeChiSquare(x, dof) : gammaTail(dof / 2, x / 2);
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

}  // namespace lf

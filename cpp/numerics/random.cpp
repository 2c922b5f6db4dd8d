#include "numerics/random.h"

#include <numeric>
#include <utility>

namespace lf {

// Marsaglia's polar method, which makes two at a time.
double Random::normal() {
  if (const auto spare = std::exchange(spareNormal_, std::nullopt)) return *spare;
  for (;;) {
    const double u = 2 * uniform() - 1;
    const double v = 2 * uniform() - 1;
    const double radius = u * u + v * v;
    if (radius >= 1) continue;
    const double scale = std::sqrt(-2 * std::log(radius) / radius);
    spareNormal_ = v * scale;
    return u * scale;
  }
}

// Twice a gamma variate of shape dof / 2 (Marsaglia and Tsang 2000). The method needs a shape of 1
// or more, so it draws with shape + 1 and multiplies by U^(1 / shape).
double Random::chiSquare(double dof) {
  const double d = dof / 2 + 2.0 / 3;
  for (;;) {
    const double z = normal();
    const double v = std::pow(1 + z / std::sqrt(9 * d), 3);
    if (v > 0 && std::log(uniform()) < z * z / 2 + d * (1 - v + std::log(v))) {
      return 2 * d * v * std::pow(uniform(), 2 / dof);
    }
  }
}

Matrix Random::normals(Index rows, Index cols) {
  Matrix values(rows, cols);
  for (Index i = 0; i < values.size(); ++i) values.data()[i] = normal();
  return values;
}

Indices Random::permutation(Index count) {
  Indices order(count);
  std::iota(order.begin(), order.end(), 0);
  for (Index i = count - 1; i > 0; --i) std::swap(order[i], order[below(i + 1)]);
  return order;
}

}  // namespace lf

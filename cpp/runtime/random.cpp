#include "runtime/random.h"

#include <array>
#include <numeric>
#include <utility>

namespace lf {

// Marsaglia's polar method, which makes two from each point in the unit disc. The points are drawn
// first and without a branch, since a fifth of the tries miss at random.
void Random::fillWithNormals(double* values, Index count) {
  if (count > 0 && spareNormal_) {
    *values++ = *spareNormal_;
    spareNormal_.reset();
    --count;
  }
  const auto fillPairs = [this](double* first, const double* last) {
    for (double* pair = first; pair != last;) {
      pair[0] = 2 * uniform() - 1;
      pair[1] = 2 * uniform() - 1;
      pair += square(pair[0]) + square(pair[1]) < 1 ? 2 : 0;
    }
    for (double* pair = first; pair != last; pair += 2) {
      const double radius = square(pair[0]) + square(pair[1]);
      const double scale = std::sqrt(-2 * std::log(radius) / radius);
      pair[0] *= scale;
      pair[1] *= scale;
    }
  };
  fillPairs(values, values + count / 2 * 2);
  if (count % 2 == 0) return;
  std::array<double, 2> pair{};
  fillPairs(pair.data(), pair.data() + 2);
  values[count - 1] = pair[0];
  spareNormal_ = pair[1];
}

double Random::normal() {
  double value = 0;
  fillWithNormals(&value, 1);
  return value;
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
  fillWithNormals(values.data(), values.size());
  return values;
}

Indices Random::permutation(Index count) {
  Indices order(count);
  std::iota(order.begin(), order.end(), 0);
  for (Index i = count - 1; i > 0; --i) std::swap(order[i], order[below(i + 1)]);
  return order;
}

}  // namespace lf

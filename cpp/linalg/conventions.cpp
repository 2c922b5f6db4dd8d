#include "linalg/conventions.h"

#include <algorithm>
#include <numeric>

namespace lf {

Indices descendingOrder(const Vector& values) {
  Indices order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](Index a, Index b) { return values[a] > values[b]; });
  return order;
}

Arrangement Arrangement::of(const Matrix& loadings, const Vector& importance) {
  Arrangement arrangement{descendingOrder(importance), Vector::Ones(importance.size())};
  for (Index j = 0; j < importance.size(); ++j) {
    const Vector column = loadings.col(arrangement.order[j]);
    // Of entries that tie but for rounding the first decides, so that all builds agree.
    const double largest = column.cwiseAbs().maxCoeff() * (1 - 1e-10);
    const auto deciding =
        std::ranges::find_if(column, [&](double entry) { return std::abs(entry) >= largest; });
    if (deciding != column.end() && *deciding < 0) arrangement.signs[j] = -1;
  }
  return arrangement;
}

Arrangement Arrangement::byVariance(const Matrix& loadings) {
  return of(loadings, loadings.colwise().squaredNorm().transpose());
}

Matrix Arrangement::columns(const Matrix& matrix) const {
  return matrix(Eigen::placeholders::all, order) * signs.asDiagonal();
}

Matrix Arrangement::rows(const Matrix& matrix) const {
  return signs.asDiagonal() * matrix(order, Eigen::placeholders::all);
}

Vector Arrangement::values(const Vector& unsignedValues) const { return unsignedValues(order); }

}  // namespace lf

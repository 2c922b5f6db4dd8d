#include "linalg/matching.h"

#include <algorithm>

#include "linalg/products.h"

namespace lf {
namespace {

/// The columns as rows of unit length, and then rows of zeros up to `count`.
Matrix directions(const Matrix& loadings, Index count) {
  Matrix rows(count, loadings.rows());
  for (Index c = 0; c < count; ++c) {
    double squares = 0;
    for (Index j = 0; j < rows.cols(); ++j) {
      rows(c, j) = c < loadings.cols() ? loadings(j, c) : 0;
      squares += square(rows(c, j));
    }
    const double factor = squares > 0 ? 1 / std::sqrt(squares) : 0;
    for (Index j = 0; j < rows.cols(); ++j) rows(c, j) *= factor;
  }
  return rows;
}

/// For each column of a square matrix its row, in the pairing of least total cost. The Hungarian
/// method: each row in turn joins by a shortest path of swaps.
Indices cheapestPairing(const Matrix& costs) {
  const Index n = costs.rows();
  // Column n holds the row that is joining.
  Indices rowOf(n + 1, -1);
  std::vector<double> rowPrices(n);
  std::vector<double> columnPrices(n + 1);
  for (Index row = 0; row < n; ++row) {
    std::vector<double> distances(n, kInfinity);
    Indices previous(n, n);
    Indices isReached(n + 1, 0);
    Index column = n;
    for (rowOf[n] = row; rowOf[column] >= 0;) {
      isReached[column] = 1;
      const Index from = rowOf[column];
      Index nearest = -1;
      for (Index c = 0; c < n; ++c) {
        if (isReached[c]) continue;
        const double cost = costs(from, c) - rowPrices[from] - columnPrices[c];
        if (cost < distances[c]) {
          distances[c] = cost;
          previous[c] = column;
        }
        if (nearest < 0 || distances[c] < distances[nearest]) nearest = c;
      }
      const double step = distances[nearest];
      for (Index c = 0; c <= n; ++c) {
        if (isReached[c]) rowPrices[rowOf[c]] += step;
        (isReached[c] ? columnPrices[c] : distances[c]) -= step;
      }
      column = nearest;
    }
    for (; column != n; column = previous[column]) rowOf[column] = rowOf[previous[column]];
  }
  rowOf.pop_back();
  return rowOf;
}

}  // namespace

Arrangement matchColumns(const Matrix& loadings, const Matrix& reference, bool signsAreFree) {
  const Index k = loadings.cols();
  const Index n = std::max(k, reference.cols());
  const Matrix cosines = rowProducts<double>(directions(loadings, n), directions(reference, n));
  Matrix costs(n, n);
  for (Index i = 0; i < costs.size(); ++i) {
    costs(i) = signsAreFree ? -std::abs(cosines(i)) : -cosines(i);
  }
  const Indices partners = cheapestPairing(costs);
  Arrangement arrangement{{}, Vector::Ones(k)};
  Indices& order = arrangement.order;
  for (Index r = 0; r < reference.cols(); ++r) {
    if (partners[r] >= k) continue;
    if (signsAreFree && cosines(partners[r], r) < 0) arrangement.signs[std::ssize(order)] = -1;
    order.push_back(partners[r]);
  }
  for (Index c = 0; c < k; ++c) {
    if (std::find(order.begin(), order.end(), c) == order.end()) order.push_back(c);
  }
  return arrangement;
}

}  // namespace lf

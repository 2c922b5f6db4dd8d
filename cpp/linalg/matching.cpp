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

/// The pairing of a square matrix's rows with its columns at the least total cost, by the Hungarian
/// method: each row in turn joins by a shortest path of swaps.
class Pairing {
 public:
  explicit Pairing(const Matrix& costs)
      : costs_(&costs),
        n_(costs.rows()),
        rowOf_(n_ + 1, -1),
        rowPrices_(n_),
        columnPrices_(n_ + 1) {
    for (Index row = 0; row < n_; ++row) join(row);
  }

  [[nodiscard]] Index rowOf(Index column) const { return rowOf_[column]; }

 private:
  void join(Index row) {
    std::vector<double> distances(n_, kInfinity);
    Indices previous(n_, n_);
    Indices isReached(n_ + 1, 0);
    Index column = n_;
    for (rowOf_[n_] = row; rowOf_[column] >= 0;) {
      isReached[column] = 1;
      const Index from = rowOf_[column];
      Index nearest = -1;
      for (Index c = 0; c < n_; ++c) {
        if (isReached[c]) continue;
        const double cost = (*costs_)(from, c) - rowPrices_[from] - columnPrices_[c];
        if (cost < distances[c]) {
          distances[c] = cost;
          previous[c] = column;
        }
        if (nearest < 0 || distances[c] < distances[nearest]) nearest = c;
      }
      const double step = distances[nearest];
      for (Index c = 0; c <= n_; ++c) {
        if (isReached[c]) rowPrices_[rowOf_[c]] += step;
        (isReached[c] ? columnPrices_[c] : distances[c]) -= step;
      }
      column = nearest;
    }
    for (; column != n_; column = previous[column]) rowOf_[column] = rowOf_[previous[column]];
  }

  const Matrix* costs_;
  Index n_;
  Indices rowOf_;  // One more column holds the row that is joining.
  std::vector<double> rowPrices_;
  std::vector<double> columnPrices_;
};

}  // namespace

Arrangement matchColumns(const Matrix& loadings, const Matrix& reference, bool signsAreFree) {
  const Index k = loadings.cols();
  const Index n = std::max(k, reference.cols());
  const Matrix cosines = rowProducts<double>(directions(loadings, n), directions(reference, n));
  Matrix costs(n, n);
  for (Index i = 0; i < costs.size(); ++i) {
    costs(i) = signsAreFree ? -std::abs(cosines(i)) : -cosines(i);
  }
  const Pairing pairing(costs);
  Arrangement arrangement{{}, Vector::Ones(k)};
  Indices& order = arrangement.order;
  for (Index r = 0; r < reference.cols(); ++r) {
    const Index partner = pairing.rowOf(r);
    if (partner >= k) continue;
    if (signsAreFree && cosines(partner, r) < 0) arrangement.signs[std::ssize(order)] = -1;
    order.push_back(partner);
  }
  for (Index c = 0; c < k; ++c) {
    if (std::ranges::find(order, c) == order.end()) order.push_back(c);
  }
  return arrangement;
}

}  // namespace lf

// Answers on a scale, each taken as a standard normal response that was cut at thresholds.
#pragma once

#include <cmath>
#include <numbers>

#include "runtime/random.h"

namespace lf {

inline double normalDensity(double z) {
  return std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
}
inline double normalBelow(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

struct Item {
  Vector categories;  ///< The answers that occur, rising.
  Vector thresholds;  ///< One between each two categories.

  [[nodiscard]] Index size() const { return categories.size(); }

  /// The lower end of category c, for c up to `size()`. The outermost are as good as infinite.
  [[nodiscard]] double edge(Index c) const {
    return c == 0 ? -1e3 : c == size() ? 1e3 : thresholds[c - 1];
  }
};

using Items = std::vector<Item>;

class Answers {
 public:
  static constexpr Index kMostCategories = 20;

  /// Refuses, by name, a column with one value or with too many.
  explicit Answers(const Matrix& x);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return std::ssize(items_); }
  [[nodiscard]] const Items& items() const { return items_; }

  /// For each row the number of its category, and for a gap the number of categories.
  [[nodiscard]] const std::uint8_t* codes(Index j) const { return codes_.data() + j * rows_; }

  /// The number of rows that answered each item.
  [[nodiscard]] const Vector& counts() const { return counts_; }

  /// The share of item j's answers that are in category c.
  [[nodiscard]] double share(Index j, Index c) const { return shares_(j, c); }

  /// The mean response in that category, over the variance of such means.
  [[nodiscard]] double score(Index j, Index c) const { return scores_(j, c); }

  /// Deals each item's answers out anew, and leaves the gaps where they are.
  void shuffle(Random& random);

 private:
  void encode(const Matrix& x, Index j);
  void placeThresholds(Index j);

  Index rows_;
  Items items_;
  std::vector<std::uint8_t> codes_;
  Vector counts_;
  Matrix shares_;
  Matrix scores_;
};

}  // namespace lf

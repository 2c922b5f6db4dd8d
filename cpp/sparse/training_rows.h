// The rows that a dictionary learns from.
#pragma once

#include <functional>
#include <span>

#include "runtime/parallel.h"
#include "runtime/random.h"

namespace lf {

/// The rows, centred and divided by their root-mean-square norm, in a random order. They come in
/// either precision, whatever that of the data.
class TrainingRows {
 public:
  /// `x` must outlive it. With `shrinksHugeRows`, a few rows that outweigh all the others count as
  /// no longer than the longest of those.
  template <class T>
  TrainingRows(const View<T>& x, bool center, bool shrinksHugeRows, Seed seed);

  [[nodiscard]] Index count() const { return std::ssize(order_); }

  template <class S>
  [[nodiscard]] Rows<S> at(Range places) const;

  /// The places of this pass's last rows, which it learns from last.
  [[nodiscard]] Range tail(Index most) const;

  /// The places of the next rows. A new pass begins when too few are left.
  Range nextBatch(Index most);

  Vector mean;
  double typicalNorm;

 private:
  std::function<Matrix(std::span<const Index>)> read_;
  Random random_;
  Indices order_;
  Index next_ = 0;
};

}  // namespace lf

// Rows of which only the nonzero entries are kept, and their products with blocks of vectors.
#pragma once

#include "runtime/types.h"

namespace lf {

/// Compressed sparse rows. A row names a column at most once, in any order.
template <class T>
struct SparseRows {
  using Scalar = T;

  Index cols = 0;
  std::vector<T> values;
  std::vector<std::int32_t> indices;        ///< The column of each value.
  std::vector<std::int32_t> rowOffsets{0};  ///< Where each row begins, and the last ends.

  [[nodiscard]] Index rows() const { return std::ssize(rowOffsets) - 1; }
  [[nodiscard]] Index nonzeros() const { return std::ssize(values); }

  /// Calls use(column, value) for each entry that a row keeps.
  template <class Use>
  void forEachInRow(Index row, const Use& use) const {
    for (auto at = rowOffsets[row]; at < rowOffsets[row + 1]; ++at) use(indices[at], values[at]);
  }

  /// Throws an error that names the first missing or infinite entry.
  void requireComplete() const;
};

// Both products run on all threads, in the arithmetic of S, which is at least as precise as T. The
// columns of B must fill whole vectors: an even number of doubles, or a multiple of 4 floats.

/// X B, for every `stride`-th row of X.
template <class S, class T>
Rows<S> sparseProduct(const SparseRows<T>& x, const Rows<S>& b, Index stride = 1);

/// Xᵀ B
template <class S, class T>
Rows<S> transposedSparseProduct(const SparseRows<T>& x, const Rows<S>& b);

}  // namespace lf

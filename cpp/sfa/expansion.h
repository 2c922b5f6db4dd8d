// The features that SFA is linear in: time lags, then products.
#pragma once

#include "runtime/parallel.h"
#include "runtime/types.h"

namespace lf {

/// Row t becomes u = (xₜ, xₜ₋₁, …, xₜ₋lags), with x less `centre` over `scale`. With degree 2, the
/// products uᵢ uⱼ for i ≤ j follow, j running fastest.
struct Expansion {
  Index degree = 1;
  Index lags = 0;
  Vector centre;
  Vector scale;

  /// As a double, since the count of products can pass the range of an index.
  [[nodiscard]] double width() const;

  /// For rows that all have `lags` rows before them.
  template <class T>
  [[nodiscard]] Matrix of(const View<T>& x, Range rows) const;
};

/// Consecutive sequences, less the first rows of each, as one run of rows.
class SequenceRows {
 public:
  /// With no `lengths`, all the rows are one sequence.
  SequenceRows(const Indices& lengths, Index rows, Index skipped);

  [[nodiscard]] Index count() const { return ends_.empty() ? 0 : ends_.back(); }

  [[nodiscard]] Index steps() const { return count() - std::ssize(ends_); }

  /// Whether a row of the run is the first of its sequence.
  [[nodiscard]] bool begins(Index row) const {
    return row == 0 || std::ranges::binary_search(ends_, row);
  }

  /// Stacks make(piece) over the unbroken pieces of the data that make up `range` of the run.
  [[nodiscard]] Matrix gather(Range range, Index width,
                              const std::function<Matrix(Range)>& make) const;

 private:
  Indices ends_;     // Where each sequence ends in the run,
  Indices offsets_;  // and how much further on it lies in the data.
};

}  // namespace lf

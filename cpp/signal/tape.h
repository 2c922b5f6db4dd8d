// A long recording, samples × channels, that is read and written a stretch at a time. It may lie
// outside our memory, in either precision.
#pragma once

#include "runtime/parallel.h"

namespace lf {

struct Tape {
  Index rows;
  Index cols;
  std::function<Matrix(Range)> read;
  std::function<void(Index first, const Matrix&)> write;

  /// The matrix must outlive the tape.
  static Tape of(Rows<float>& matrix);

  /// Stretches of so many rows stay in the cache.
  [[nodiscard]] Index stretch() const { return 32768 / std::max<Index>(cols, 1) + 1; }
};

/// The parts of a recording that were made without a pause.
using Sequences = std::vector<Range>;

/// With no `lengths`, all the rows are one sequence.
Sequences sequencesOf(const Indices& lengths, Index rows);

}  // namespace lf

#include "signal/tape.h"

#include "runtime/error.h"

namespace lf {
namespace {

template <class To, class From>
void convert(To* to, const From* from, Index count) {
#pragma GCC unroll 4
  for (Index i = 0; i < count; ++i) to[i] = static_cast<To>(from[i]);
}

}  // namespace

Tape Tape::of(Rows<float>& matrix) {
  const auto read = [&matrix](Range range) {
    Matrix part(range.count, matrix.cols());
    convert(part.data(), matrix.data() + range.first * matrix.cols(), part.size());
    return part;
  };
  const auto write = [&matrix](Index first, const Matrix& part) {
    convert(matrix.data() + first * matrix.cols(), part.data(), part.size());
  };
  return {matrix.rows(), matrix.cols(), read, write};
}

Sequences sequencesOf(const Indices& lengths, Index rows) {
  if (lengths.empty()) return Sequences(rows > 0 ? 1 : 0, {0, rows});
  Sequences sequences;
  long long total = 0;
  for (const Index length : lengths) {
    sequences.push_back({static_cast<Index>(total), length});
    total += length;
  }
  if (total == rows) return sequences;
  refuse("shape", "sequenceLengths adds up to ", total, ", but the data has ", rows, " rows.");
}

}  // namespace lf

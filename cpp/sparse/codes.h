// Sparse codes, as compressed rows.
#pragma once

#include <span>

#include "linalg/simd.h"
#include "runtime/types.h"

namespace lf {

template <class T>
struct Codes {
  std::vector<T> values;
  std::vector<std::int32_t> indices;        ///< The atom of each value, rising within a row.
  std::vector<std::int32_t> rowOffsets{0};  ///< Where each row begins, and the last ends.
  Index inexactRows = 0;                    ///< Those whose code is only the best that was found.

  [[nodiscard]] Index rows() const { return std::ssize(rowOffsets) - 1; }

  void reserve(Index rows, Index nonzeros) {
    values.reserve(nonzeros);
    indices.reserve(nonzeros);
    rowOffsets.reserve(rows + 1);
  }

  /// Calls use(atom, value) for each nonzero of a row.
  template <class Use>
  void forEachInRow(Index row, const Use& use) const {
    for (auto at = rowOffsets[row]; at < rowOffsets[row + 1]; ++at) use(indices[at], values[at]);
  }

  /// x += scale · Σ hⱼ atomⱼ, for one row's code and one atom per row of `atoms`.
  void addDecoded(T* x, Index row, const Rows<T>& atoms, T scale = 1) const {
    forEachInRow(row, [&](Index atom, T value) {
      simd::addScaled(x, scale * value, atoms.row(atom).data(), atoms.cols());
    });
  }

  /// Adds a row that has the value `row[j]` for the atom `atomAt(j)`, in any order.
  template <class AtomAt, class U>
  void appendRow(Index count, const AtomAt& atomAt, const U* row) {
    const std::size_t first = values.size();
    for (Index j = 0; j < count; ++j) {  // Quicker than resize, whose memset leaves WebAssembly.
      values.push_back(0);
      indices.push_back(0);
    }
    for (Index j = 0; j < count; ++j) {
      // Counting the smaller atoms sorts a handful without a mispredicted branch.
      const Index atom = atomAt(j);
      std::size_t place = first;
      for (Index i = 0; i < count; ++i) place += atomAt(i) < atom ? 1 : 0;
      values[place] = static_cast<T>(row[j]);
      indices[place] = static_cast<std::int32_t>(atom);
    }
    rowOffsets.push_back(static_cast<std::int32_t>(values.size()));
  }

  void append(const Codes& more) {
    inexactRows += more.inexactRows;
    const auto offset = static_cast<std::int32_t>(values.size());
    values.insert(values.end(), more.values.begin(), more.values.end());
    indices.insert(indices.end(), more.indices.begin(), more.indices.end());
    for (const auto end : std::span(more.rowOffsets).subspan(1)) rowOffsets.push_back(offset + end);
  }
};

}  // namespace lf

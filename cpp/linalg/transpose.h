// Copying a matrix with its rows and columns exchanged.
#pragma once

#include "runtime/types.h"

namespace lf {

template <class T>
Rows<T> transposed(const View<T>& a);

/// Of compressed sparse rows with `cols` columns: anything with values, indices and rowOffsets.
template <class Compressed>
Compressed transposedCompressed(const Compressed& x, Index cols) {
  Compressed result = x;
  std::vector<std::int32_t> next(cols + 1);
  for (const Index j : x.indices) ++next[j + 1];
  for (Index j = 0; j < cols; ++j) next[j + 1] += next[j];
  result.rowOffsets = next;
  for (Index i = 0; i < x.rows(); ++i) {
    for (auto at = x.rowOffsets[i]; at < x.rowOffsets[i + 1]; ++at) {
      const std::int32_t place = next[x.indices[at]]++;
      result.values[place] = x.values[at];
      result.indices[place] = static_cast<std::int32_t>(i);
    }
  }
  return result;
}

}  // namespace lf

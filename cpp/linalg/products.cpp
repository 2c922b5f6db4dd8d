#include "linalg/products.h"

#include <algorithm>
#include <array>

#include "linalg/simd.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

using simd::kLanes;
using simd::load;
using simd::madd;
using simd::Pack;

constexpr Index kTileRows = 4;
template <class T>
constexpr Index kTileCols = 2 * kLanes<T>;
constexpr Index kDepth = 256;  // A panel of this many rows stays in the first-level cache.

/// C's layout by value, so that a store into C does not force it to be read again.
template <class T>
struct ResultView {
  T* data;
  Index rows;
  Index cols;
  Index stride;
  bool accumulate;

  ResultView(Span<T>& c, bool accumulate)
      : data(c.data()),
        rows(c.rows()),
        cols(c.cols()),
        stride(c.outerStride()),
        accumulate(accumulate) {}
};

/// Eight sums in registers: 4 rows × 2 vectors.
template <class T>
struct Tile {
  std::array<Pack<T>, kTileRows> left{};
  std::array<Pack<T>, kTileRows> right{};

  /// Row i gains a(i) times the two vectors.
  template <class A>
  [[gnu::always_inline]] void add(const A& a, Pack<T> first, Pack<T> second) {
#pragma GCC unroll 4
    for (Index i = 0; i < kTileRows; ++i) {
      const Pack<T> factor = a(i);
      left[i] = madd(factor, first, left[i]);
      right[i] = madd(factor, second, right[i]);
    }
  }

  /// Writes the tile at (row, col), cut off at the edges of C.
  [[gnu::always_inline]] void write(const ResultView<T> c, Index row, Index col) const {
    T* to = c.data + row * c.stride + col;
    const Index cols = c.cols - col;
#pragma GCC unroll 4
    for (Index i = 0; i < kTileRows; ++i, to += c.stride) {
      if (row + i >= c.rows) break;
      if (cols >= kTileCols<T>) {
        simd::store(to, c.accumulate ? load(to) + left[i] : left[i]);
        simd::store(to + kLanes<T>, c.accumulate ? load(to + kLanes<T>) + right[i] : right[i]);
      } else {
        const std::array<Pack<T>, 2> halves{left[i], right[i]};
        const auto values = std::bit_cast<std::array<T, kTileCols<T>>>(halves);
        for (Index j = 0; j < cols; ++j) to[j] = c.accumulate ? to[j] + values[j] : values[j];
      }
    }
  }
};

/// Rows from `first` on. Past the end the last row repeats, and its results are dropped.
template <std::size_t Count, class T>
std::array<const T*, Count> rowPointers(const View<T>& a, Index first, Index col) {
  std::array<const T*, Count> rows{};
  for (Index i = 0; i < std::ssize(rows); ++i) {
    rows[i] = a.data() + std::min(first + i, a.rows() - 1) * a.outerStride() + col;
  }
  return rows;
}

/// Copies a strip of columns, one tile wide, into consecutive memory, padded with zeros.
template <class T>
void packPanel(T* panel, const View<T>& b, Range rows, Index col) {
  const Index cols = std::min(kTileCols<T>, b.cols() - col);
  const Index stride = b.outerStride();
  const T* from = b.data() + rows.first * stride + col;
  for (Index p = 0; p < rows.count; ++p, panel += kTileCols<T>, from += stride) {
    const bool whole = cols == kTileCols<T>;
    simd::store(panel, whole ? load(from) : Pack<T>{});
    simd::store(panel + kLanes<T>, whole ? load(from + kLanes<T>) : Pack<T>{});
    if (whole) continue;
#pragma GCC unroll 8
    for (Index j = 0; j < kTileCols<T>; ++j) {
      if (j < cols) panel[j] = from[j];
    }
  }
}

/// Four rows of A times a panel of B.
template <class T>
[[gnu::always_inline]] inline Tile<T> multiplyTile(std::array<const T*, kTileRows> rows,
                                                   Index depth, const T* b, Index stride) {
  Tile<T> tile;
  for (Index p = 0; p < depth; ++p, b += stride) {
    tile.add([&](Index i) { return simd::splat(rows[i][p]); }, load(b), load(b + kLanes<T>));
  }
  return tile;
}

/// With few rows in A, B is read where it lies, for as many whole panels as it has.
template <class T>
Index multiplyUnpacked(const ResultView<T> c, const View<T>& a, const View<T>& b, Range depth) {
  const Index whole = b.cols() - b.cols() % kTileCols<T>;
  const Index stride = b.outerStride();
  const T* top = b.data() + depth.first * stride;
  for (Index row = 0; row < a.rows(); row += kTileRows) {
    const auto rows = rowPointers<kTileRows>(a, row, depth.first);
    for (Index col = 0; col < whole; col += kTileCols<T>) {
      multiplyTile<T>(rows, depth.count, top + col, stride).write(c, row, col);
    }
  }
  return whole;
}

template <class T>
void multiplyPanels(Span<T>& c, const View<T>& a, const View<T>& b, bool accumulate) {
  if (a.cols() == 0 && !accumulate) c.setZero();
  alignas(16) std::array<T, kDepth * kTileCols<T>> panel;
  const bool isUnpacked = a.rows() <= 4 * kTileRows;
  // Long rows of B come from memory, which can follow only so many of them at a time.
  const Index step = isUnpacked && b.cols() > 2048 ? 16 : kDepth;
  for (Index first = 0; first < a.cols(); first += step) {
    const Range depth{first, std::min(step, a.cols() - first)};
    const ResultView<T> target(c, accumulate || first > 0);
    Index col = isUnpacked ? multiplyUnpacked<T>(target, a, b, depth) : 0;
    for (; col < b.cols(); col += kTileCols<T>) {
      packPanel<T>(panel.data(), b, depth, col);
      for (Index row = 0; row < a.rows(); row += kTileRows) {
        const auto rows = rowPointers<kTileRows>(a, row, first);
        multiplyTile<T>(rows, depth.count, panel.data(), kTileCols<T>).write(target, row, col);
      }
    }
  }
}

/// Four rows of the lower triangle of C += AᵀA, from A's panels.
template <class T>
void addGramRows(Span<T>& c, Index row, const T* panels, Index depth) {
  const auto columnAt = [&](Index col) {
    return panels + (col / kTileCols<T> * depth * kTileCols<T>)+col % kTileCols<T>;
  };
  for (Index col = 0; col <= row; col += kTileCols<T>) {
    const T* a = columnAt(row);
    const T* b = columnAt(col);
    Tile<T> tile;
    for (const T* end = b + depth * kTileCols<T>; b != end; a += kTileCols<T>, b += kTileCols<T>) {
      tile.add([&](Index i) { return simd::splat(a[i]); }, load(b), load(b + kLanes<T>));
    }
    tile.write({c, true}, row, col);
  }
}

/// Four rows of C += A Bᵀ, as dot products of 4 rows of A with 2 rows of B at a time.
template <class T>
void addDotRows(const ResultView<T> c, Index row, Index cols, const View<T>& a, const View<T>& b) {
  const Index length = a.cols();
  const Index whole = length - length % kLanes<T>;
  const auto rows = rowPointers<kTileRows>(a, row, 0);
  for (Index col = 0; col < cols; col += 2) {
    const auto others = rowPointers<2>(b, col, 0);
    Tile<T> tile;
    for (Index p = 0; p < whole; p += kLanes<T>) {
      tile.add([&](Index i) { return load(rows[i] + p); }, load(others[0] + p),
               load(others[1] + p));
    }
#pragma GCC unroll 1
    for (Index p = whole; p < length; ++p) {
      tile.add([&](Index i) { return Pack<T>{rows[i][p]}; }, Pack<T>{others[0][p]},
               Pack<T>{others[1][p]});
    }
    T* to = c.data + row * c.stride + col;
#pragma GCC unroll 4
    for (Index i = 0; i < kTileRows; ++i, to += c.stride) {
      if (row + i >= c.rows) break;
      const Pack<T> sums = simd::sumsOf(tile.left[i], tile.right[i]);
      to[0] += sums[0];
      if (col + 1 < c.cols) to[1] += sums[1];
    }
  }
}

/// y += aᵀ B in strips of that many vectors, from `col` on. Returns the first column left over.
template <Index Packs, class T>
Index addCombinationStrips(T* y, const T* a, const View<T>& b, Index col) {
  const Index stride = b.outerStride();
  for (; col + Packs * kLanes<T> <= b.cols(); col += Packs * kLanes<T>) {
    std::array<Pack<T>, Packs> sums{};
    const T* row = b.data() + col;
    for (Index i = 0; i < b.rows(); ++i, row += stride) {
      const Pack<T> factor = simd::splat(a[i]);
#pragma GCC unroll 8
      for (Index p = 0; p < Packs; ++p) sums[p] = madd(factor, load(row + p * kLanes<T>), sums[p]);
    }
#pragma GCC unroll 8
    for (Index p = 0; p < Packs; ++p) {
      simd::store(y + col + p * kLanes<T>, load(y + col + p * kLanes<T>) + sums[p]);
    }
  }
  return col;
}

/// Runs `addRows(row)` for each tile of C's rows, on all threads if the product is large.
template <class T, class AddRows>
void forEachTileRow(const Span<T>& c, Index depth, const AddRows& addRows) {
  const Index tiles = divideRoundingUp(c.rows(), kTileRows);
  const double work = static_cast<double>(c.size()) * static_cast<double>(depth);
  parallelForIf(work > 4e6, tiles, [&](Index tile) { addRows(tile * kTileRows); });
}

}  // namespace

template <class T>
void multiply(Span<T> c, const View<T>& a, const View<T>& b) {
  multiplyPanels<T>(c, a, b, false);
}

template <class T>
void addProduct(Span<T> c, const View<T>& a, const View<T>& b) {
  multiplyPanels<T>(c, a, b, true);
}

template <class T>
void addRowProducts(Span<T> c, const View<T>& a, const View<T>& b, Part part) {
  forEachTileRow(c, a.cols(), [&](Index row) {
    const Index cols = part == Part::kLower ? std::min(c.cols(), row + kTileRows) : c.cols();
    addDotRows<T>({c, true}, row, cols, a, b);
  });
}

template <class T>
void addGram(Span<T> c, const View<T>& a) {
  Row<T> panels(std::min(kDepth, a.rows()) * roundUp(a.cols(), kTileCols<T>));
  for (Index first = 0; first < a.rows(); first += kDepth) {
    const Range depth{first, std::min(kDepth, a.rows() - first)};
    for (Index col = 0; col < a.cols(); col += kTileCols<T>) {
      packPanel<T>(panels.data() + col * depth.count, a, depth, col);
    }
    forEachTileRow(c, depth.count,
                   [&](Index row) { addGramRows<T>(c, row, panels.data(), depth.count); });
  }
}

template <class T>
void addInDouble(Span<double> c, const View<T>& a) {
  const Index cols = a.cols();
  for (Index i = 0; i < a.rows(); ++i) {
    double* to = c.row(i).data();
    const T* from = a.row(i).data();
    Index j = 0;
    for (; j + 2 <= cols; j += 2)
      simd::store(to + j, load(to + j) + simd::loadAs<double>(from + j));
    if (j < cols) to[j] += from[j];
  }
}

template <class T>
void addCombination(T* y, const T* a, const View<T>& b) {
  if (b.rows() == 0) return;
  Index col = addCombinationStrips<8, T>(y, a, b, 0);
  col = addCombinationStrips<2, T>(y, a, b, col);
  col = addCombinationStrips<1, T>(y, a, b, col);
  for (; col < b.cols(); ++col) {
    T sum = 0;
    for (Index i = 0; i < b.rows(); ++i) sum += a[i] * b(i, col);
    y[col] += sum;
  }
}

// A vector's width of rows at a time, so that each cache line of a column is used more than once.
template <class T>
void mirrorLower(Rows<T>& symmetric) {
  const Index size = symmetric.rows();
  T* entries = symmetric.data();
  for (Index first = 0; first < size; first += kLanes<T>) {
    const T* rows = entries + first * size;
    const bool whole = first + kLanes<T> <= size;
    for (Index j = 0; whole && j < first; ++j)
      simd::store(entries + j * size + first, simd::gather<T>(rows + j, size));
    for (Index i = first; i < std::min(first + kLanes<T>, size); ++i) {
      for (Index j = whole ? first : 0; j < i; ++j) entries[j * size + i] = entries[i * size + j];
    }
  }
}

template void addInDouble(Span<double>, const View<float>&);
template void addInDouble(Span<double>, const View<double>&);
template void mirrorLower(Rows<float>&);
template void mirrorLower(Rows<double>&);
template void addCombination(float*, const float*, const View<float>&);
template void addCombination(double*, const double*, const View<double>&);
template void multiply(Span<float>, const View<float>&, const View<float>&);
template void multiply(Span<double>, const View<double>&, const View<double>&);
template void addProduct(Span<float>, const View<float>&, const View<float>&);
template void addProduct(Span<double>, const View<double>&, const View<double>&);
template void addRowProducts(Span<float>, const View<float>&, const View<float>&, Part);
template void addRowProducts(Span<double>, const View<double>&, const View<double>&, Part);
template void addGram(Span<float>, const View<float>&);
template void addGram(Span<double>, const View<double>&);

}  // namespace lf

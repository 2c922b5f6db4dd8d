// The nonnegative table that NMF factors, X ≈ Hᵀ W, where H is k × rows and W is k × columns.
#pragma once

#include "linalg/sparse_rows.h"

namespace lf {

/// Whose factor is sought: H has a column for each row of X, and W one for each of its columns.
enum class Side : std::uint8_t { kRows, kColumns };

constexpr Side opposite(Side side) { return side == Side::kRows ? Side::kColumns : Side::kRows; }

/// The entries of one row or column that are not missing.
struct Line {
  std::vector<std::int32_t> indices;
  std::vector<double> values;
  bool omitsZeros = false;  ///< Whether an entry that is not listed is 0, or missing.

  template <class T>
  void readDense(const T* first, Index stride, Index count);
  template <class T>
  void readSparse(const SparseRows<T>& x, Index row);
};

/// These name the first entry that is negative or infinite. Dense rows tell whether they have gaps.
template <class T>
bool requireNonnegative(const Rows<T>& x);
template <class T>
void requireNonnegative(const SparseRows<T>& x);

/// Dense or sparse. It is kept as floats, and divided by its largest entry.
class NonnegativeTable {
 public:
  template <class T>
  explicit NonnegativeTable(Rows<T> x);
  template <class T>
  explicit NonnegativeTable(SparseRows<T> x);

  [[nodiscard]] Index count(Side side) const { return side == Side::kRows ? rows_ : cols_; }

  /// F Xᵀ for the rows' side and F X for the columns', with each gap at its column's mean.
  template <class S>
  [[nodiscard]] Rows<S> times(Side side, const Rows<S>& factor) const;

  /// To be called before `read`.
  void indexColumns();
  void read(Side side, Index index, Line& line) const;

  double unit = 0;  ///< What it was divided by.
  double sum = 0;
  double sumOfSquares = 0;
  double nonzeros = 0;
  bool hasGaps = false;

 private:
  /// `to` may be `from`.
  template <class T>
  void store(const T* from, float* to, Index count);

  void findColumnMeans();

  template <class S>
  [[nodiscard]] Rows<S> denseTimes(Side side, const Rows<S>& factor) const;

  Index rows_;
  Index cols_;
  Rows<float> dense_;
  Vector columnMeans_;
  SparseRows<float> byRow_;
  SparseRows<float> byColumn_;
};

}  // namespace lf

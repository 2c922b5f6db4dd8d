// Sparse rows less a centre, which is taken out of each product, so that the zeros stay zeros.
#pragma once

#include <functional>

#include "linalg/sparse_rows.h"
#include "stats/column_summary.h"

namespace lf {

/// Z = (X − 1 centreᵀ) diag(factors). Vectors go in and come out as the rows of matrices.
class SparseData {
 public:
  /// Refuses missing and infinite entries. It keeps a reference to x, and changes its values.
  template <class T>
  explicit SparseData(SparseRows<T>& x);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return shift_.size(); }

  /// Of X. Refuses spreads that are out of range.
  [[nodiscard]] ColumnSummary summarize() const;

  /// The same X, with this centre and these factors in place of 0 and 1.
  [[nodiscard]] SparseData standardized(const Vector& centre, Vector factors) const;

  /// V Zᵀ, for every `stride`-th row of Z.
  [[nodiscard]] Matrix scores(const Matrix& v, Index stride = 1) const;

  /// U Z
  [[nodiscard]] Matrix combineRows(const Matrix& u) const;

  /// ‖z‖² for every `stride`-th row.
  [[nodiscard]] Vector squaredLengths(Index stride = 1) const;

  /// Each row times ZᵀZ / n, or with `gram` times Z Zᵀ / n.
  [[nodiscard]] Matrix secondMoments(const Matrix& vectors, bool gram) const;

 private:
  /// The entries of one row of Y, the values that are stored.
  struct Entries {
    const std::int32_t* indices;
    std::vector<double> values;
  };

  [[nodiscard]] Matrix multiply(const Matrix& vectors, bool transposed, Index stride) const;

  std::function<Matrix(const Matrix&, bool, Index)> product_;  // Y B, or Yᵀ B
  std::function<void(Index, Entries&)> readRow_;
  Index rows_;
  double precision_;
  Vector counts_;  // Of each column's entries.
  Vector shift_;   // X = Y + 1 shiftᵀ
  Vector offset_;  // centre − shift
  Vector factors_;
};

}  // namespace lf

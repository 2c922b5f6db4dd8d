// y = (x − before) M + after for each row: every linear encoder and decoder.
#pragma once

#include "runtime/types.h"

namespace lf {

struct AffineMap {
  Vector before;  ///< d
  Matrix matrix;  ///< d × k
  Vector after;   ///< k

  /// h = filters (x − mean), with filters k × d.
  static AffineMap encoder(const Matrix& filters, const Vector& mean) {
    return {mean, filters.transpose(), Vector::Zero(filters.rows())};
  }

  /// x = W h + mean, with W d × k.
  static AffineMap decoder(const Matrix& loadings, const Vector& mean) {
    return {Vector::Zero(loadings.cols()), loadings.transpose(), mean};
  }

  /// Refuses missing and infinite entries.
  template <class T>
  [[nodiscard]] Rows<T> apply(const View<T>& x) const;
};

}  // namespace lf

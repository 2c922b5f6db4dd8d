#include "linalg/transpose.h"

#include <array>

#include "linalg/simd.h"

namespace lf {
namespace {

/// A square of one vector's width.
void transposeTile(float* to, Index toStride, const float* from, Index stride) {
  const auto [a, b, c, d] =
      std::array{simd::load(from), simd::load(from + stride), simd::load(from + 2 * stride),
                 simd::load(from + 3 * stride)};
  const simd::Floats upperLeft = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  const simd::Floats upperRight = __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const simd::Floats lowerLeft = __builtin_shufflevector(c, d, 0, 4, 1, 5);
  const simd::Floats lowerRight = __builtin_shufflevector(c, d, 2, 6, 3, 7);
  simd::store(to, __builtin_shufflevector(upperLeft, lowerLeft, 0, 1, 4, 5));
  simd::store(to + toStride, __builtin_shufflevector(upperLeft, lowerLeft, 2, 3, 6, 7));
  simd::store(to + 2 * toStride, __builtin_shufflevector(upperRight, lowerRight, 0, 1, 4, 5));
  simd::store(to + 3 * toStride, __builtin_shufflevector(upperRight, lowerRight, 2, 3, 6, 7));
}

void transposeTile(double* to, Index toStride, const double* from, Index stride) {
  simd::store(to, simd::gather<double>(from, stride));
  simd::store(to + toStride, simd::gather<double>(from + 1, stride));
}

}  // namespace

template <class T>
Rows<T> transposed(const View<T>& a) {
  constexpr Index kSide = simd::kLanes<T>;
  const Index rows = a.rows();
  const Index cols = a.cols();
  const Index stride = a.outerStride();
  const T* from = a.data();
  Rows<T> result(cols, rows);
  T* to = result.data();
  for (Index j = 0; j < cols; j += kSide) {
    Index i = 0;
    for (; j + kSide <= cols && i + kSide <= rows; i += kSide) {
      transposeTile(to + j * rows + i, rows, from + i * stride + j, stride);
    }
    for (Index col = j; col < std::min(j + kSide, cols); ++col) {
      for (Index row = i; row < rows; ++row) to[col * rows + row] = from[row * stride + col];
    }
  }
  return result;
}

template Rows<float> transposed(const View<float>&);
template Rows<double> transposed(const View<double>&);

}  // namespace lf

#include "image/pyramid.h"

#include "linalg/simd.h"

namespace lf {
namespace {

using simd::Floats;
using simd::load;

/// A row with its ends repeated, and room for whole vectors.
class PaddedRow {
 public:
  explicit PaddedRow(Index width) : width_(width), values_(Row<float>::Zero(width + 10)) {}

  /// Gives the first entry.
  const float* set(const auto& row) {
    values_.segment(1, width_) = row;
    values_[0] = values_[1];
    values_[width_ + 1] = values_[width_];
    return &values_[1];
  }

 private:
  Index width_;
  Row<float> values_;
};

}  // namespace

Plane halved(const Plane& plane) {
  Plane half((plane.rows() + 1) / 2, (plane.cols() + 1) / 2);
  PaddedRow padded(plane.cols());
  Row<float> result(half.cols() + 4);
  for (Index y = 0; y < half.rows(); ++y) {
    const float* sums =
        padded.set(plane.row(2 * y) + plane.row(std::min(2 * y + 1, plane.rows() - 1)));
    for (Index x = 0; x < half.cols(); x += 4) {
      const Floats a = load(sums + 2 * x);
      const Floats b = load(sums + 2 * x + 4);
      simd::store(&result[x], __builtin_shufflevector(a, b, 0, 2, 4, 6) +
                                  __builtin_shufflevector(a, b, 1, 3, 5, 7));
    }
    half.row(y) = 0.25F * result.head(half.cols());
  }
  return half;
}

Plane enlarged(const Plane& half, const Plane& original) {
  Plane plane(original.rows(), original.cols());
  PaddedRow padded(half.cols());
  Row<float> result(plane.cols() + 8);
  const Floats three = simd::constant(3.0F);
  for (Index y = 0; y < plane.rows(); ++y) {
    const Index other = std::clamp<Index>(y / 2 + 2 * (y % 2) - 1, 0, half.rows() - 1);
    const float* between = padded.set(0.1875F * half.row(y / 2) + 0.0625F * half.row(other));
    for (Index x = 0; x < half.cols(); x += 4) {
      const Floats even = simd::madd(three, load(between + x), load(between + x - 1));
      const Floats odd = simd::madd(three, load(between + x), load(between + x + 1));
      simd::store(&result[2 * x], __builtin_shufflevector(even, odd, 0, 4, 1, 5));
      simd::store(&result[2 * x + 4], __builtin_shufflevector(even, odd, 2, 6, 3, 7));
    }
    plane.row(y) = result.head(plane.cols());
  }
  return plane;
}

Plane blurred(Plane plane, int times) {
  const Index width = plane.cols();
  const auto rowAt = [&](const float* first) { return Eigen::Map<const Row<float>>(first, width); };
  PaddedRow padded(width);
  for (int time = 0; time < times; ++time) {
    Row<float> above = plane.row(0);
    for (Index y = 0; y < plane.rows(); ++y) {
      const float* sums =
          padded.set(above + 2 * plane.row(y) + plane.row(std::min(y + 1, plane.rows() - 1)));
      above = plane.row(y);
      plane.row(y) = (rowAt(sums - 1) + 2 * rowAt(sums) + rowAt(sums + 1)) * 0.0625F;
    }
  }
  return plane;
}

}  // namespace lf

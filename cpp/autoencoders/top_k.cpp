#include "autoencoders/top_k.h"

#include <bit>

#include "linalg/products.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

using simd::kLanes;
using simd::Pack;

/// A row of outputs is padded with zeros to a multiple of this.
constexpr Index kPadding = 8;

template <class T>
Index countAbove(const T* sizes, Index count, T bar) {
  const Pack<T> bars = simd::splat(bar);
  simd::Bits<T> even{};
  simd::Bits<T> odd{};
  for (Index j = 0; j < count; j += 2 * kLanes<T>) {
    even -= simd::load(sizes + j) > bars;
    odd -= simd::load(sizes + j + kLanes<T>) > bars;
  }
  even += odd;
  if constexpr (kLanes<T> == 4) even += __builtin_shufflevector(even, even, 2, 3, 2, 3);
  return static_cast<Index>(even[0] + even[1]);
}

/// What is above `high` is kept, and so are the first `ties` of those from above `low` to `high`.
template <class T>
struct Cut {
  T low;
  T high;
  Index ties;
};

/// By bisection, whose few passes of counting beat a selection's unpredictable branches.
template <class T>
Cut<T> cutFor(const T* sizes, Index count, T largest, Index wanted) {
  if (countAbove<T>(sizes, count, 0) <= wanted) return {0, 0, 0};
  Cut<T> cut{0, largest, wanted};
  for (T middle = largest / 2; cut.low < middle && middle < cut.high;
       middle = cut.low + (cut.high - cut.low) / 2) {
    const Index above = countAbove(sizes, count, middle);
    if (above == wanted) return {middle, middle, 0};
    cut = above > wanted ? Cut<T>{middle, cut.high, cut.ties}
                         : Cut<T>{cut.low, middle, wanted - above};
  }
  return cut;
}

template <class T>
void appendLargest(Codes<T>& codes, const T* outputs, T* sizes, Index count, const TopK& rule) {
  const Pack<T> flip = simd::splat(T(rule.nonnegative ? 0 : -1));
  Pack<T> largest{};
  for (Index j = 0; j < count; j += kLanes<T>) {
    const Pack<T> output = simd::load(outputs + j);
    const Pack<T> size = simd::max(output, flip * output);
    simd::store(sizes + j, size);
    largest = simd::max(largest, size);
  }
  Cut<T> cut = cutFor(sizes, count, simd::largest(largest), rule.nonzeros);
  const Pack<T> bars = simd::splat(cut.low);
  for (Index j = 0; j < count; j += 2 * kLanes<T>) {
    std::uint32_t lanes = simd::laneBits<T>(simd::load(sizes + j) > bars) |
                          simd::laneBits<T>(simd::load(sizes + j + kLanes<T>) > bars) << kLanes<T>;
    for (; lanes != 0; lanes &= lanes - 1) {
      const Index unit = j + std::countr_zero(lanes);
      if (sizes[unit] <= cut.high && cut.low < cut.high && cut.ties-- <= 0) continue;
      codes.values.push_back(outputs[unit]);
      codes.indices.push_back(static_cast<std::int32_t>(unit));
    }
  }
  codes.rowOffsets.push_back(static_cast<std::int32_t>(codes.values.size()));
}

template <class T>
Codes<T> encodeBlock(const View<T>& x, const Rows<T>& weights, const Rows<T>& bias,
                     const TopK& rule) {
  const Index units = weights.rows();
  Rows<T> outputs(x.rows(), roundUp(units, kPadding));
  Row<T> sizes = Row<T>::Zero(outputs.cols());
  sizes.head(units) = bias.row(0);
  for (Index i = 0; i < x.rows(); ++i) outputs.row(i) = sizes;
  // A few units at a time, whose weights stay in the first-level cache for all the rows.
  for (const auto [first, count] : Blocks{units, std::max<Index>(512 / x.cols(), 1) * 8}) {
    addRowProducts<T>(outputs.middleCols(first, count), x, weights.middleRows(first, count));
  }
  Codes<T> codes;
  codes.reserve(x.rows(), x.rows() * std::min(rule.nonzeros, units));
  for (Index i = 0; i < x.rows(); ++i)
    appendLargest(codes, outputs.row(i).data(), sizes.data(), outputs.cols(), rule);
  return codes;
}

}  // namespace

template <class T>
Codes<T> TopK::encode(const View<T>& x, const Rows<T>& weights, const Rows<T>& bias) const {
  const Blocks blocks{x.rows(), weights.size() < 8192 ? 256 : 32};
  std::vector<Codes<T>> parts(blocks.count());
  forEachBlock(blocks, [&](Range range) {
    parts[range.first / blocks.size] =
        encodeBlock<T>(x.middleRows(range.first, range.count), weights, bias, *this);
  });
  Codes<T> codes;
  for (const Codes<T>& part : parts) codes.append(part);
  return codes;
}

template Codes<float> TopK::encode(const View<float>&, const Rows<float>&,
                                   const Rows<float>&) const;
template Codes<double> TopK::encode(const View<double>&, const Rows<double>&,
                                    const Rows<double>&) const;

}  // namespace lf

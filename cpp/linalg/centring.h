// Copying a block of samples while subtracting a centre.
#pragma once

#include <array>

#include "linalg/simd.h"
#include "runtime/types.h"

namespace lf {

/// z = (x − centre) · factor for each column, in the arithmetic of S.
template <class S>
class Centring {
 public:
  Centring() = default;
  Centring(const Vector& centre, const Vector& factor)
      : high_(centre.transpose().cast<S>()),
        low_((centre.transpose() - high_.template cast<double>()).template cast<S>()),
        factor_(factor.transpose().cast<S>()) {}

  template <class T>
  void apply(Span<S> z, const View<T>& x) const {
    constexpr Index kStreams = 4;
    constexpr Index kStep = simd::kLanes<S>;
    const S* high = high_.data();
    const S* low = low_.data();
    const S* factor = factor_.data();
    const Index cols = x.cols();
    // Four rows at once, which share the loads of the centre. They lie far apart, since memory
    // delivers several streams faster than one.
    const Index quarter = divideRoundingUp(x.rows(), kStreams);
    for (Index i = 0; i < quarter; ++i) {
      std::array<const T*, kStreams> from{};
      std::array<S*, kStreams> to{};
#pragma GCC unroll 4
      for (Index s = 0; s < kStreams; ++s) {
        const Index row = i + s * quarter < x.rows() ? i + s * quarter : i;
        from[s] = x.data() + row * x.outerStride();
        to[s] = z.data() + row * z.outerStride();
      }
      const auto step = [&](Index j, const auto& read, const auto& write) {
        const std::array own{read(high + j), read(low + j), read(factor + j)};
        const std::array values{read(from[0] + j), read(from[1] + j), read(from[2] + j),
                                read(from[3] + j)};
#pragma GCC unroll 4
        for (Index s = 0; s < kStreams; ++s)
          write(to[s] + j, (values[s] - own[0] - own[1]) * own[2]);
      };
      Index j = 0;
      for (; j + kStep <= cols; j += kStep) {
        step(
            j, [](const auto* at) { return simd::loadAs<S>(at); },
            [](S* at, auto pack) { simd::store(at, pack); });
      }
      for (; j < cols; ++j) {
        step(
            j, [](const auto* at) { return static_cast<S>(*at); },
            [](S* at, S value) { *at = value; });
      }
    }
  }

  template <class T>
  [[nodiscard]] Rows<S> of(const View<T>& x) const {
    Rows<S> z(x.rows(), x.cols());
    apply<T>(z, x);
    return z;
  }

  /// Columns × rows.
  template <class T>
  [[nodiscard]] Rows<S> transposed(const View<T>& x) const {
    const Index rows = x.rows();
    const Index stride = x.outerStride();
    Rows<S> z(x.cols(), rows);
    for (Index j = 0; j < x.cols(); ++j) {
      const T* from = x.data() + j;
      S* to = z.row(j).data();
      const auto high = simd::splat(high_[j]);
      const auto low = simd::splat(low_[j]);
      const auto factor = simd::splat(factor_[j]);
      Index i = 0;
      for (; i + simd::kLanes<S> <= rows; i += simd::kLanes<S>) {
        simd::store(to + i, (simd::gather<S>(from + i * stride, stride) - high - low) * factor);
      }
      for (; i < rows; ++i)
        to[i] = (static_cast<S>(from[i * stride]) - high[0] - low[0]) * factor[0];
    }
    return z;
  }

 private:
  // The centre is split in two, since a float cannot hold it when it is far from zero.
  Row<S> high_;
  Row<S> low_;
  Row<S> factor_;
};

}  // namespace lf

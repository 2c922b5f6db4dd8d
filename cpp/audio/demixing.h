// The small complex matrix that unmixes one frequency. Nothing here allocates.
#pragma once

#include <array>
#include <complex>

#include "runtime/types.h"

namespace lf {

inline constexpr Index kMostRoomChannels = 4;

using Complex = std::complex<double>;

/// Sources × channels.
using Demixing = Eigen::Matrix<Complex, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor,
                               kMostRoomChannels, kMostRoomChannels>;

/// One for each channel.
using Variances = std::array<double, kMostRoomChannels>;

/// Source k is output order[k].
using Order = std::array<Index, kMostRoomChannels>;
inline constexpr Order kSameOrder{0, 1, 2, 3};

/// Entry (j, k) is the merit of output j as source k.
using Scores = Eigen::Matrix<double, kMostRoomChannels, kMostRoomChannels>;

/// The order of the first `count` outputs with the most merit.
Order bestOrder(const Scores& scores, Index count);

/// The weighted covariance of two outputs a and b: E[|a|²], E[|b|²] and E[a b*].
struct PairCovariance {
  double first;
  double second;
  Complex cross;

  /// That of independent noises in the channels.
  static PairCovariance ofNoise(const Demixing& w, Index a, Index b, const Variances& noise);

  [[nodiscard]] double determinant() const { return first * second - std::norm(cross); }

  /// The largest λ for which this − λ other is still a covariance.
  [[nodiscard]] double multiplesOf(const PairCovariance& other) const;
};

/// New outputs as combinations of a and b: a′ = [0] a + [1] b, and b′ = [2] a + [3] b.
using PairUnmixing = std::array<Complex, 4>;

/// The exact maximum of the auxiliary function for one pair (Ono 2012): the generalized
/// eigenvectors of the covariances weighted by 1 / variance of a, and of b.
PairUnmixing bestPairUnmixing(const PairCovariance& forFirst, const PairCovariance& forSecond);

void unmixPair(Demixing& w, Index a, Index b, const PairUnmixing& pair);

/// E[nₐ n_b*] of the outputs W n, for independent noises n.
inline Complex noiseBetween(const Demixing& w, Index a, Index b, const Variances& noise) {
  Complex sum;
  for (Index c = 0; c < w.cols(); ++c) sum += noise[c] * w(a, c) * std::conj(w(b, c));
  return sum;
}

/// A B
Demixing times(const Demixing& a, const Demixing& b);

/// W⁻¹: channels × sources.
Demixing mixingOf(Demixing w);

/// W with each row scaled so that it gives its source as the first channel has it.
Demixing asFirstChannelHears(const Demixing& w);

}  // namespace lf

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

/// The weighted covariance of two outputs a and b: E[|a|²], E[|b|²] and E[a b*].
struct PairCovariance {
  double first;
  double second;
  Complex cross;

  /// Adds what white noise of this power in the channels would, which keeps W bounded.
  void addSensorNoise(const Demixing& w, Index a, Index b, double power);
};

/// New outputs as combinations of a and b: a′ = [0] a + [1] b, and b′ = [2] a + [3] b.
using PairUnmixing = std::array<Complex, 4>;

/// The exact maximum of the auxiliary function for one pair (Ono 2012): the generalized
/// eigenvectors of the covariances weighted by 1 / variance of a, and of b.
PairUnmixing bestPairUnmixing(const PairCovariance& forFirst, const PairCovariance& forSecond);

void unmixPair(Demixing& w, Index a, Index b, const PairUnmixing& pair);

/// W⁻¹: channels × sources.
Demixing mixingOf(Demixing w);

/// W with each row scaled so that it gives its source as the first channel has it.
Demixing asFirstChannelHears(const Demixing& w);

}  // namespace lf

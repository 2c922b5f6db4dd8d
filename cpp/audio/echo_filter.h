// The echo at one frequency of a short-time spectrum: y(t) = Σ h(l) x(t + kLeadTaps − l) + talker.
// The talker is a complex Gaussian whose variance changes from frame to frame. So h is found by
// least squares, weighted by the inverse power of the last residual: ICA with one source known.
#pragma once

#include <array>

#include "signal/stft.h"

namespace lf {

inline constexpr Index kMostTaps = 48;
/// The taps before that of the direct sound, which the frames' overlap calls for.
inline constexpr Index kLeadTaps = 2;

/// Each tap's expected share of Σ |h|².
using TapProfile = std::array<double, kMostTaps>;
/// One frequency over the frames, or a filter's taps.
using Series = std::vector<std::complex<float>>;
/// G(i, j) = Σ w pᵢ pⱼ*, in the lower triangle.
using Gram = Rows<std::complex<double>>;

Series columnOf(const Spectra& spectra, Index bin);

/// Fits the last row by the first `count`, and leaves in the other rows what those do not explain.
Series eliminate(Gram& gram, Index count);

enum class Effort : std::uint8_t {
  kRough,  ///< Of a long stretch, only every other frame, which overlap by half even so.
  kFull,
};

/// What all frequencies of a stretch share.
struct EchoScale {
  Range wholeFrames;  ///< Those that lie within the recording. Only they are learnt from.
  double heardPower;  ///< The mean of |y|².
  double echoPower;   ///< That of its echo.
  double gain;        ///< The usual Σ |h|².
  TapProfile profile;
  std::vector<float> lost;  ///< Of each frame: its samples in dropouts, over its others.
};

/// Spectra have a row for each frame, a multiple of 4. The played ones have kMostTaps − 1 more.
class EchoFilter {
 public:
  EchoFilter(const EchoScale& scale, const Spectra& heard, Index bin);

  /// Goes on to the next frequency, with this one's variances as the first guess of its own.
  void advance(const Spectra& heard);

  /// Refits h, and then the variances. Returns the Gram matrix of the taps, `others` and y, with
  /// the taps eliminated.
  Gram fit(const EchoScale& scale, const Series& x, Effort effort,
           std::span<const Series> others = {});

  /// A played sound through h.
  [[nodiscard]] Series convolve(const Series& x) const;

  [[nodiscard]] Index bin() const { return bin_; }
  [[nodiscard]] const Series& taps() const { return taps_; }
  [[nodiscard]] const Series& heard() const { return heard_; }
  [[nodiscard]] const Series& echo() const { return echo_; }
  [[nodiscard]] const std::vector<float>& variances() const { return variances_; }
  [[nodiscard]] double playedPower() const { return playedPower_; }
  [[nodiscard]] double echoPower() const { return gain_ * playedPower_; }

 private:
  [[nodiscard]] TapProfile priorOf(const TapProfile& profile, double gain) const;
  void removeOffset(Range frames);
  void updateVariances(const EchoScale& scale, float floorShare);

  Index bin_;
  double gain_;
  double noise_ = 0;  // The |h|² that chance alone could have given a tap.
  double playedPower_ = 0;
  Series heard_;
  Series echo_;
  Series taps_;
  std::vector<float> variances_;
  std::vector<float> neighbour_;  // The variances of the frequency below, if it was fitted.
};

}  // namespace lf

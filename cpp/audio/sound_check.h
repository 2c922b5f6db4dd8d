// Whether sound holds anything to separate. Recordings and live streams are both judged here.
#pragma once

#include "audio/delays.h"

namespace lf {

/// It hears one frame after another, and sums them into cells of 250 Hz by 128 ms, up to 4 kHz.
/// Only the constructor allocates.
class SoundCheck {
 public:
  static constexpr double kFrameSeconds = 0.064;

  /// `scale` is what a sample of 1 has become.
  SoundCheck(Index channels, const Stft& stft, double scale = 1);

  /// Frames lie half their length apart.
  void add(const Spectra& spectra);

  /// The seconds heard so far, but for digital silence.
  [[nodiscard]] double seconds() const { return cells_ * cellSeconds_; }

  /// Nothing so far, or only steady noise 40 dB below full scale.
  [[nodiscard]] bool isFaint() const;

  /// One sound so far, whatever its gain in each channel, and whatever noise each has of its own.
  [[nodiscard]] bool isMono() const;

  /// No further sound can make it faint or mono.
  [[nodiscard]] bool isSettled() const { return swells_ && (differs_ || pairs_.empty()); }

  /// Whether it has heard delays between the channels.
  [[nodiscard]] bool hearsDelays() const { return hearsDelays_; }

 private:
  /// Of the first channel a and another, b: Σ |a|², Σ |b|² and Σ a b*.
  struct Powers {
    double first = 0;
    double second = 0;
    std::complex<double> cross;

    [[nodiscard]] double total() const { return first + second; }
    void add(const Powers& other, double weight);
    /// The least power in any direction: what no single sound explains.
    [[nodiscard]] double least() const;
    /// The power across the real direction in which `usual` has most.
    [[nodiscard]] double across(const Powers& usual) const;
  };

  static constexpr Index kBands = 16;

  struct Pair {
    std::array<Powers, kBands> cells{};
    Powers all;
    Powers loud;         ///< Weighted by power, so that no hiss turns its direction.
    double audible = 0;  ///< Recent cells.
    double astray = 0;   ///< Those of them with a sound from another direction.
  };

  void judgeLevels();
  void judgeDirections(Pair& pair);

  DelayEvidence delays_;
  std::vector<Pair> pairs_;
  std::array<double, kBands> levels_{};  // The present cells' power, in all channels.
  std::array<double, kBands> sums_{};    // That of all cells so far.
  double cellSeconds_;
  double faintPower_;  // Of a frame.
  double power_ = 0;   // At all frequencies, in all frames.
  double cells_ = 0;
  double recentSwells_ = 0;
  Index frames_ = 0;
  bool swells_ = false;
  bool differs_ = false;
  bool hearsDelays_ = false;
};

}  // namespace lf

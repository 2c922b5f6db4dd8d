// Fourth-order Butterworth high- and low-passes, and notches, as a cascade of second-order
// sections.
#pragma once

#include "signal/tape.h"

namespace lf {

/// What a filter takes out. Frequencies are in hertz, and below half the sample rate.
struct Band {
  double sampleRate = 1;
  std::optional<double> highPass{};
  std::optional<double> lowPass{};
  std::vector<double> notch{};  ///< Each is a thirtieth of its frequency wide.
};

class Filter {
 public:
  /// The bilinear transform of an analogue section. Its state is a level and a slope, and so,
  /// unlike the direct form, it stays accurate at low cutoffs.
  struct Section {
    double gain;  ///< tan(π f)
    double damping;
    bool passesLow;
    bool passesHigh;
  };

  enum class Direction : std::uint8_t { kForwards, kBackwards };

  explicit Filter(const Band& band);

  /// Filters each column in place. `state` carries over from the last block; if it is empty, the
  /// filter starts as if the row that it meets first had always held.
  void run(Matrix& block, Matrix& state, Direction direction = Direction::kForwards) const;

  /// Forwards and then backwards, so that the delays cancel and the gain is squared. Each sequence
  /// is first continued at both ends by its point reflection. The two tapes may be the same.
  void runBothWays(const Tape& from, const Tape& to, const Sequences& sequences) const;

 private:
  std::vector<Section> sections_;
  double settlingRows_ = 0;
};

}  // namespace lf

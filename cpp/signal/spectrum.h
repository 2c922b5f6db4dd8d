// Welch's estimate of the power at each frequency: Hann windows that overlap by half.
#pragma once

#include "signal/tape.h"

namespace lf {

struct PowerSpectrum {
  double binWidth;  ///< Row i is at i times this, in hertz.
  Matrix density;   ///< Frequencies × channels, one-sided, in squared units per hertz.
};

/// The window is the shortest power of two whose bins are no wider than `resolution`, or else the
/// longest that fits in a sequence. None crosses from one sequence to the next.
PowerSpectrum powerSpectrum(const Tape& tape, const Sequences& sequences, double sampleRate,
                            double resolution);

}  // namespace lf

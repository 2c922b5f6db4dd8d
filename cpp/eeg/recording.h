// The copy of an EEG that components are learned and judged on: without its drift, and without the
// stretches that would mislead.
#pragma once

#include "eeg/course.h"

namespace lf {

struct PreparedEeg {
  Rows<float> rows;   ///< High-passed, and less the bad stretches.
  Sampling sampling;  ///< Of those rows.
  double level = 0;   ///< The root mean square of a usual channel in a usual second.
  Indices flatChannels{};
  Indices wildChannels{};
  Indices goodChannels{};
  Sequences badStretches{};  ///< Of the rows as they were given: wild, or flat in every channel.
};

PreparedEeg prepareEeg(const Tape& raw, const Sampling& sampling, double highPass);

}  // namespace lf

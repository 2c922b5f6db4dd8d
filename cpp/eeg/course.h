// Measures of one signal's course in time, which rare large events do not sway.
#pragma once

#include "signal/filter.h"

namespace lf {

using Course = std::vector<float>;

/// When the rows were taken.
struct Sampling {
  double rate;
  Sequences sequences;

  /// At least 1.
  [[nodiscard]] Index rowsIn(double seconds) const;

  /// From `low` to `high` hertz, with no delay. A bound of 0, or near half the rate, is left out.
  [[nodiscard]] Rows<float> bandOf(Rows<float> signals, double low, double high,
                                   const std::vector<double>& notch = {}) const;

  /// The multiples of a frequency that can be told at this rate.
  [[nodiscard]] std::vector<double> harmonicsOf(double hertz) const;
};

Course columnOf(const Rows<float>& signals, Index column);

/// The value that this share of them lie below; 0 if there are none.
double quantile(Course values, double share);
double median(Course values);

/// The standard deviation of a Gaussian signal about 0 whose quietest quarter is as quiet.
double backgroundOf(const Course& course);

/// Flips the sign if need be, so that the longer tail is upwards, and gives the skewness about 0.
double turnUpright(Course& course);

/// Where the course is above `least`, and above all else within `reach` rows.
Indices peaksOf(const Course& course, Index reach, double least);

Course valuesAt(const Course& course, const Indices& rows);

/// The peaks' median width at half their height, in rows.
double medianWidth(const Course& course, const Indices& peaks);

/// The band in which heartbeats stand out from the brain's signal, in hertz.
inline constexpr double kBeatsFrom = 5;
inline constexpr double kBeatsTo = 30;

/// The rows at which a heart would have beaten, given an upright course in that band.
Indices beatsOf(const Course& course, const Sampling& sampling);

/// The number of rows from each to the next.
Course intervalsOf(const Indices& rows);

}  // namespace lf

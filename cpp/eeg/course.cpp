#include "eeg/course.h"

namespace lf {

Index Sampling::rowsIn(double seconds) const {
  return static_cast<Index>(std::clamp(std::rint(seconds * rate), 1.0, 1e8));
}

Rows<float> Sampling::bandOf(Rows<float> signals, double low, double high,
                             const std::vector<double>& notch) const {
  Band band{.sampleRate = rate, .notch = notch};
  if (low > 0 && low < 0.45 * rate) band.highPass = low;
  if (high > 0 && high < 0.45 * rate) band.lowPass = high;
  const Tape tape = Tape::of(signals);
  Filter(band).runBothWays(tape, tape, sequences);
  return signals;
}

std::vector<double> Sampling::harmonicsOf(double hertz) const {
  constexpr int kMost = 10;
  std::vector<double> harmonics;
  for (int i = 1; i <= kMost && i * hertz < 0.495 * rate; ++i) harmonics.push_back(i * hertz);
  return harmonics;
}

Course columnOf(const Rows<float>& signals, Index column) {
  Course course(signals.rows());
  for (Index t = 0; t < signals.rows(); ++t) course[t] = signals(t, column);
  return course;
}

double quantile(Course values, double share) {
  if (values.empty()) return 0;
  const auto place =
      values.begin() + static_cast<Index>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

double median(Course values) { return quantile(std::move(values), 0.5); }

double backgroundOf(const Course& course) {
  constexpr double kGaussianQuartile = 0.3186;  // NOLINT(*-use-std-numbers): not 1 / π
  Course sizes;
  const std::size_t stride = course.size() / 8192 * 2 + 1;
  for (std::size_t t = 0; t < course.size(); t += stride) sizes.push_back(std::abs(course[t]));
  return quantile(std::move(sizes), 0.25) / kGaussianQuartile;
}

double turnUpright(Course& course) {
  double squares = 0;
  double cubes = 0;
  for (const double value : course) {
    squares += value * value;
    cubes += value * value * value;
  }
  if (cubes < 0) {
    for (float& value : course) value = -value;
  }
  return std::abs(cubes) / squares * std::sqrt(static_cast<double>(course.size()) / squares);
}

Indices peaksOf(const Course& course, Index reach, double least) {
  const Index last = std::ssize(course) - 1;
  Indices peaks;
  for (Index t = 1; t < last; ++t) {
    bool isPeak = course[t] > least;
    for (Index gap = 1; isPeak && gap <= reach; ++gap) {
      isPeak = course[t] > course[std::max<Index>(t - gap, 0)] &&
               course[t] >= course[std::min(t + gap, last)];
    }
    if (isPeak) peaks.push_back(t);
  }
  return peaks;
}

Course valuesAt(const Course& course, const Indices& rows) {
  Course values;
  for (const Index row : rows) values.push_back(course[row]);
  return values;
}

double medianWidth(const Course& course, const Indices& peaks) {
  Course widths;
  for (const Index peak : peaks) {
    const float half = course[peak] / 2;
    float width = 0;
    for (const Index step : {-1, 1}) {
      for (Index t = peak + step; half > 0 && t >= 0 && t < std::ssize(course); t += step) {
        const bool crosses = course[t] < half;
        width += crosses ? (course[t - step] - half) / (course[t - step] - course[t]) : 1;
        if (crosses) break;
      }
    }
    widths.push_back(width);
  }
  return median(std::move(widths));
}

// A heart beats at least once in 2 s, and at most 4 times a second.
Indices beatsOf(const Course& course, const Sampling& sampling) {
  const double usual = median(valuesAt(course, peaksOf(course, sampling.rowsIn(1), 0)));
  return peaksOf(course, sampling.rowsIn(0.25), 0.55 * usual);
}

Course intervalsOf(const Indices& rows) {
  Course intervals;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    intervals.push_back(static_cast<float>(rows[i] - rows[i - 1]));
  }
  return intervals;
}

}  // namespace lf

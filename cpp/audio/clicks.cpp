#include "audio/clicks.h"

#include <algorithm>
#include <span>

#include "linalg/conventions.h"

namespace lf {
namespace {

using Signal = std::span<const float>;

constexpr double kBlockSeconds = 0.016;
constexpr double kLongestClick = 0.005;  // Seconds.
constexpr float kLeastRatio = 4;         // Of a click's height to that of the loudest other sound.

float peakOf(Signal signal, Range range) {
  return Eigen::Map<const Row<float>>(&signal[range.first], range.count).cwiseAbs().maxCoeff();
}

/// The highest sample but for those in a few blocks. Sound that repeats more often is a source,
/// and so is sound with only silence around it, for which this gives 0.
float usualPeak(Signal signal, const Blocks& blocks) {
  Vector peaks(blocks.count());
  for (Index i = 0; i < peaks.size(); ++i) {
    const Signal samples = signal.subspan(blocks[i].first, blocks[i].count);
    const bool silent = std::ranges::all_of(samples, [&](float x) { return x == samples[0]; });
    peaks[i] = silent ? 0 : peakOf(signal, blocks[i]);
  }
  const Index rank = std::min<Index>(4 + peaks.size() / 1000, peaks.size() - 1);
  return static_cast<float>(peaks[descendingOrder(peaks)[rank]]);
}

/// Runs of samples above `peak` with gaps of less than `longest`, if they are short and far above.
std::vector<Range> clicksIn(Signal signal, float peak, Index longest) {
  std::vector<Range> clicks;
  const Index length = std::ssize(signal);
  if (peak == 0 || peakOf(signal, {0, length}) <= kLeastRatio * peak) return clicks;
  for (Index first = 0; first < length; ++first) {
    if (std::abs(signal[first]) <= peak) continue;
    Index last = first;
    for (Index t = first; t < std::min(last + longest, length); ++t) {
      if (std::abs(signal[t]) > peak) last = t;
    }
    const Range run{first, last + 1 - first};
    if (run.count <= longest && peakOf(signal, run) > kLeastRatio * peak) clicks.push_back(run);
    first = last;
  }
  return clicks;
}

}  // namespace

void bridge(Rows<float>& channels, Range gap) {
  for (auto signal : channels.rowwise()) {
    const float before = gap.first > 0 ? signal[gap.first - 1] : 0;
    const float after = gap.end() < signal.size() ? signal[gap.end()] : 0;
    const float slope = (after - before) / static_cast<float>(gap.count + 1);
    for (Index i = 0; i < gap.count; ++i)
      signal[gap.first + i] = before + slope * static_cast<float>(i + 1);
  }
}

std::vector<Range> removeClicks(Rows<float>& channels, double sampleRate) {
  const Blocks blocks{channels.cols(), std::lround(kBlockSeconds * sampleRate)};
  std::vector<Range> clicks;
  for (Index c = 0; c < channels.rows(); ++c) {
    const Signal signal(&channels(c, 0), channels.cols());
    for (const Range click :
         clicksIn(signal, usualPeak(signal, blocks), std::lround(kLongestClick * sampleRate))) {
      bridge(channels, click);
      clicks.push_back(click);
    }
  }
  return clicks;
}

}  // namespace lf

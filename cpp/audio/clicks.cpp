#include "audio/clicks.h"

#include <algorithm>

#include "runtime/parallel.h"

namespace lf {
namespace {

using Signal = Eigen::Ref<const Row<float>>;

constexpr double kBlockSeconds = 0.016;
constexpr double kLongestClick = 0.005;  // Seconds.
constexpr float kLeastRatio = 4;         // Of a click's height to that of the loudest other sound.

/// The highest sample but for those in a few blocks. Sound that repeats more often is a source,
/// and so is sound with only silence around it, for which this gives 0.
float usualPeak(const Signal& signal, const Blocks& blocks) {
  std::vector<float> peaks;
  for (const Range block : blocks) {
    const auto samples = signal.segment(block.first, block.count);
    const bool silent = (samples.array() == samples[0]).all();
    peaks.push_back(silent ? 0 : samples.cwiseAbs().maxCoeff());
  }
  const auto usual = peaks.end() - std::min<Index>(5 + blocks.count() / 1000, blocks.count());
  std::nth_element(peaks.begin(), usual, peaks.end());
  return *usual;
}

/// Runs of samples above `peak` with gaps of less than `longest`, if they are short and far above.
std::vector<Range> clicksIn(const Signal& signal, float peak, Index longest) {
  std::vector<Range> clicks;
  if (peak == 0 || signal.cwiseAbs().maxCoeff() <= kLeastRatio * peak) return clicks;
  for (Index first = 0; first < signal.size(); ++first) {
    if (std::abs(signal[first]) <= peak) continue;
    Index last = first;
    for (Index t = first; t < std::min(last + longest, signal.size()); ++t) {
      if (std::abs(signal[t]) > peak) last = t;
    }
    const Range run{first, last + 1 - first};
    const float height = signal.segment(run.first, run.count).cwiseAbs().maxCoeff();
    if (run.count <= longest && height > kLeastRatio * peak) clicks.push_back(run);
    first = last;
  }
  return clicks;
}

void bridge(Rows<float>& channels, Range gap) {
  for (auto signal : channels.rowwise()) {
    const float before = gap.first > 0 ? signal[gap.first - 1] : 0;
    const float after = gap.end() < signal.size() ? signal[gap.end()] : 0;
    const float slope = (after - before) / static_cast<float>(gap.count + 1);
    for (Index i = 0; i < gap.count; ++i)
      signal[gap.first + i] = before + slope * static_cast<float>(i + 1);
  }
}

}  // namespace

Indices removeClicks(Rows<float>& channels, double sampleRate) {
  const Blocks blocks{channels.cols(), std::lround(kBlockSeconds * sampleRate)};
  Indices starts;
  for (Index c = 0; c < channels.rows(); ++c) {
    const Signal signal = channels.row(c);
    for (const Range click :
         clicksIn(signal, usualPeak(signal, blocks), std::lround(kLongestClick * sampleRate))) {
      bridge(channels, click);
      starts.push_back(click.first);
    }
  }
  std::ranges::sort(starts);
  return starts;
}

}  // namespace lf

#include "audio/dropouts.h"

namespace lf {

std::vector<Range> findDropouts(const Rows<float>& signal, double sampleRate) {
  constexpr double kLeastSeconds = 0.002;  // A browser's render quantum is a little longer.
  const float* samples = signal.data();
  std::vector<Range> dropouts;
  for (Index first = 0, end = 0; end <= signal.size(); ++end) {
    if (end < signal.size() && samples[end] == 0) continue;
    if (static_cast<double>(end - first) >= kLeastSeconds * sampleRate)
      dropouts.push_back({first, end - first});
    first = end + 1;
  }
  return dropouts;
}

}  // namespace lf

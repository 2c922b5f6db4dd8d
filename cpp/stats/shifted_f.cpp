#include "stats/shifted_f.h"

#include <cmath>

#include "stats/distributions.h"

namespace lf {

double ShiftedF::tail(double squaredDistance) const {
  return fTail((squaredDistance - shift) / scale, entries, dof);
}

double ShiftedF::limit(double chance) const {
  constexpr int kHalvings = 46;
  double low = 1e-50;
  double high = 1e50;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = std::sqrt(low * high);
    (fTail(middle, entries, dof) > chance ? low : high) = middle;
  }
  return shift + scale * high;
}

}  // namespace lf

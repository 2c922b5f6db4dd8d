// Fills a copy of half the size first, and then relaxes towards a solution of Laplace's equation.
#include "image/smooth_fill.h"

#include "image/patches.h"

namespace lf {
namespace {

Plane halved(const Plane& plane) {
  Plane sums = Plane::Zero((plane.rows() + 1) / 2, (plane.cols() + 1) / 2);
  Plane counts = sums;
  for (Index y = 0; y < plane.rows(); ++y) {
    for (Index x = 0; x < plane.cols(); ++x) {
      if (std::isnan(plane(y, x))) continue;
      sums(y / 2, x / 2) += plane(y, x);
      counts(y / 2, x / 2) += 1;
    }
  }
  return sums.cwiseQuotient(counts);  // 0 / 0 keeps a gap a gap.
}

}  // namespace

void fillSmoothly(Plane& plane) {
  constexpr int kSweeps = 12;
  if (plane.size() == 1 || !plane.hasNaN()) return;
  Plane coarse = halved(plane);
  fillSmoothly(coarse);
  std::vector<Corner> gaps;
  for (Index y = 0; y < plane.rows(); ++y) {
    for (Index x = 0; x < plane.cols(); ++x) {
      if (!std::isnan(plane(y, x))) continue;
      plane(y, x) = coarse(y / 2, x / 2);
      gaps.push_back({y, x});
    }
  }
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (const auto [y, x] : gaps) {
      plane(y, x) =
          (plane(std::max<Index>(y - 1, 0), x) + plane(std::min(y + 1, plane.rows() - 1), x) +
           plane(y, std::max<Index>(x - 1, 0)) + plane(y, std::min(x + 1, plane.cols() - 1))) /
          4;
    }
  }
}

}  // namespace lf

#include "image/tones.h"

#include <algorithm>
#include <numbers>

namespace lf {
namespace {

struct Clipped {
  double mean;
  double variance;
};

/// Of a standard normal value, clipped to [a, b].
Clipped clippedMoments(double a, double b) {
  const auto below = [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; };
  const auto density = [](double z) {
    return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
  };
  const double first = a * below(a) + b * below(-b) + density(a) - density(b);
  const double second =
      a * a * below(a) + b * b * below(-b) + below(b) - below(a) + a * density(a) - b * density(b);
  return {first, second - square(first)};
}

}  // namespace

Tones Tones::of(const Picture& picture) {
  constexpr Index kPixelsRead = 100'000;
  const Index step = std::max<Index>(1, picture.width * picture.height / kPixelsRead);
  std::vector<float> values;
  for (Index y = 0; y < picture.height; y += step) {
    for (const Plane& row : picture.read({{y, 1}, {0, picture.width}}, picture.colourCount()))
      values.insert(values.end(), row.data(), row.data() + row.size());
  }
  const Eigen::Map<const Eigen::ArrayXf> all(values.data(), std::ssize(values));
  const float low = all.minCoeff();
  const float high = all.maxCoeff();
  const Index atTheEnds = std::ranges::count(values, low) + std::ranges::count(values, high);
  const double span = std::max<double>(high - std::min(low, 0.0F), 1e-12);
  return {low, high, span, low < high && atTheEnds > 2 + all.size() / 1000};
}

double Tones::valueWithMean(double mean, double sigma) const {
  double least = low;
  double most = high;
  for (int halving = 0; halving < 18; ++halving) {
    const double value = (least + most) / 2;
    const double shift = sigma * clippedMoments((low - value) / sigma, (high - value) / sigma).mean;
    (value + shift < mean ? least : most) = value;
  }
  return most == high ? most : least;
}

double Tones::varianceKept(double mean, double sigma) const {
  const double value = valueWithMean(mean, sigma);
  return std::max(clippedMoments((low - value) / sigma, (high - value) / sigma).variance, 0.1);
}

void Tones::undoClipping(Planes& denoised, double sigma) const {
  constexpr Index kSteps = 255;
  const double step = (high - low) / kSteps;
  if (!areClipped || sigma < 2 * step) return;  // The bias is at most 0.4 σ.
  const Row<float> values = Row<float>::NullaryExpr(kSteps + 2, [&](Index i) {
    return static_cast<float>(valueWithMean(low + step * static_cast<double>(i), sigma));
  });
  for (Plane& plane : denoised) {
    plane = plane.unaryExpr([&](float mean) {
      const float place = std::clamp<float>(static_cast<float>((mean - low) / step), 0, kSteps);
      const auto whole = static_cast<Index>(place);
      return values[whole] +
             (values[whole + 1] - values[whole]) * (place - static_cast<float>(whole));
    });
  }
}

}  // namespace lf

#include "eeg/scalp.h"

#include <array>

namespace lf {
namespace {

/// It halves from the forehead to the frontal row, and again to the central row.
double verticalField(double x, double y) {
  const auto ofEye = [&](double side) {
    return std::exp(-std::sqrt(square(x - side) + square(y - 1.1)) / 0.4);
  };
  return ofEye(-0.3) + ofEye(0.3);
}

/// Strongest at the temples, and of opposite signs there.
double horizontalField(double x, double y) { return x * std::exp(-2 * square(y - 0.6)); }

}  // namespace

std::optional<EyeLikeness> eyeLikeness(const Matrix& loadings, Index component,
                                       const Matrix& places, const Indices& channels) {
  // Sums of products of the weights, the two fields, and 1 for a channel on the common reference.
  std::array<std::array<double, 4>, 4> sums{};
  Index placed = 0;
  for (const Index j : channels) {
    if (places.size() == 0 || std::isnan(places(j, 0))) continue;
    ++placed;
    std::array row{loadings(j, component), 0.0, 0.0, std::isnan(places(j, 2)) ? 1.0 : 0.0};
    for (Index at = 0; at < 4 && !std::isnan(places(j, at)); at += 2) {
      const double sign = at == 0 ? 1 : -1;
      row[1] += sign * verticalField(places(j, at), places(j, at + 1));
      row[2] += sign * horizontalField(places(j, at), places(j, at + 1));
    }
    for (Index i = 0; i < 16; ++i) sums[i / 4][i % 4] += row[i / 4] * row[i % 4];
  }
  if (placed < 3) return {};

  // The reference may be anywhere, so what all channels share says nothing. But electrodes that are
  // all about as near to the eyes have nothing else to show.
  const bool centres = sums[3][3] > 0 && square(sums[1][3]) < 0.9 * sums[1][1] * sums[3][3];
  const auto product = [&](Index a, Index b) {
    return sums[a][b] - (centres ? sums[a][3] * sums[b][3] / sums[3][3] : 0);
  };
  const auto correlation = [&](Index a, Index b) {
    const double scale = std::sqrt(product(a, a) * product(b, b));
    return scale > 0 ? product(a, b) / scale : 0;
  };
  const double vertical = correlation(0, 1);
  const double horizontal = correlation(0, 2);
  const double overlap = correlation(1, 2);
  const double beyond =
      square(horizontal - overlap * vertical) / std::max(1 - square(overlap), 0.01);
  return EyeLikeness{std::abs(vertical), std::abs(horizontal),
                     std::sqrt(square(vertical) + beyond)};
}

}  // namespace lf

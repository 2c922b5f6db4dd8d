// The range of a picture's values, which stands in for its scale, and what clipping to that range
// does to white noise.
#pragma once

#include "image/picture.h"

namespace lf {

struct Tones {
  double low = 0;
  double high = 0;
  double span = 1;          ///< From black, or from a lower value. Never 0.
  bool areClipped = false;  ///< Many values lie at the very ends.

  /// From some of the rows.
  static Tones of(const Picture& picture);

  /// The share of the noise's variance that clipping has left, where the mean is now `mean`.
  [[nodiscard]] double varianceKept(double mean, double sigma) const;

  /// Clipping pulls the mean of dark and bright pixels inwards. This maps those means back.
  void undoClipping(Planes& denoised, double sigma) const;

  [[nodiscard]] double valueWithMean(double mean, double sigma) const;
};

}  // namespace lf

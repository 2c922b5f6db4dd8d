// Whitened samples z, and the passes over them that ICA makes.
#pragma once

#include <memory>

#include "ica/contrast.h"

namespace lf {

/// Means over the samples, for y = W z.
struct Sweep {
  Vector value;      ///< E[G(yᵢ)]
  Vector slope;      ///< E[g′(yᵢ)]
  Vector fourth;     ///< E[yᵢ⁴]
  Matrix cross;      ///< E[g(yᵢ) zⱼ]
  Matrix curvature;  ///< E[g′(yᵢ) yⱼ²], if asked for.

  static Sweep zero(Index sources, Index channels, bool withCurvature);
  Sweep& operator+=(const Sweep& other);
};

/// How each output moves from one sample to the next.
struct Smoothness {
  Eigen::ArrayXd correlation;
  Eigen::ArrayXd stepKurtosis;  ///< Excess.
};

/// The same in either precision, so that all that uses it is compiled once.
class WhiteSamples {
 public:
  /// Whitens in place, since recordings are large.
  template <class T>
  static std::unique_ptr<WhiteSamples> of(Rows<T> x, const Vector& mean, const Matrix& whiten);

  virtual ~WhiteSamples() = default;

  [[nodiscard]] virtual Index count() const = 0;
  [[nodiscard]] virtual double precision() const = 0;

  /// Every `stride`-th sample, as floats.
  [[nodiscard]] virtual std::unique_ptr<WhiteSamples> thinned(Index stride) const = 0;

  [[nodiscard]] virtual Sweep sweep(const Matrix& w, Contrast, bool withCurvature) const = 0;

  /// Of each output, by its histogram.
  [[nodiscard]] virtual Vector negentropies(const Matrix& w) const = 0;

  /// With each G learnt from its output's own histogram. `value` is minus the negentropy, and
  /// `fourth` is 0.
  [[nodiscard]] virtual Sweep sweepEntropy(const Matrix& w, bool withCurvature) const = 0;

  /// y, one output per row, for at most about `most` evenly spaced samples.
  [[nodiscard]] virtual Rows<float> outputs(const Matrix& w, Index most) const = 0;

  /// From some of the blocks.
  [[nodiscard]] virtual Smoothness smoothness(const Matrix& w) const = 0;

  /// |z|² of each sample.
  [[nodiscard]] virtual Row<float> squaredRadii() const = 0;
};

/// Odd, so that it is not in step with the usual periods.
constexpr Index strideToKeep(Index wanted, Index samples) {
  return samples < 2 * wanted ? 1 : (samples / wanted - 1) | 1;
}

}  // namespace lf

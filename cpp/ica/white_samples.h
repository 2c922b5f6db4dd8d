// Whitened samples z, and the pass over them that every ICA solver repeats.
#pragma once

#include "ica/contrast.h"
#include "runtime/parallel.h"

namespace lf {

/// Means over the samples, for y = W z.
struct Sweep {
  Vector value;      ///< E[G(yᵢ)]
  Vector slope;      ///< E[g′(yᵢ)]
  Vector fourth;     ///< E[yᵢ⁴]
  Matrix cross;      ///< E[g(yᵢ) zⱼ]
  Matrix curvature;  ///< E[g′(yᵢ) yⱼ²], if asked for.

  Sweep& operator+=(const Sweep& other);
};

/// What a solver sees of the samples, whatever their precision.
struct Sweeper {
  std::function<Sweep(const Matrix& w, Contrast, bool withCurvature)> sweep;
  double precision;
};

/// The samples lie in blocks of channels × time, so that vectors run along time and are full
/// however few the channels are.
template <class T>
class WhiteSamples {
 public:
  /// Whitens in place, since recordings are large.
  WhiteSamples(Rows<T> x, const Vector& mean, const Matrix& whiten);

  /// Every `stride`-th of another set's samples.
  template <class U>
  WhiteSamples(const WhiteSamples<U>& all, Index stride);

  [[nodiscard]] Sweep sweep(const Matrix& w, Contrast contrast, bool withCurvature) const;

  /// Each output's correlation with its next sample, from some of the blocks.
  [[nodiscard]] Vector autocorrelation(const Matrix& w) const;

  /// Valid while this object lives.
  [[nodiscard]] Sweeper sweeper() const {
    return {[this](const Matrix& w, Contrast contrast, bool withCurvature) {
              return sweep(w, contrast, withCurvature);
            },
            kEpsilon<T>};
  }

 private:
  template <class>
  friend class WhiteSamples;

  [[nodiscard]] Blocks blocks() const { return {storage_.rows(), kLongestContrastRun}; }
  [[nodiscard]] Eigen::Map<const Rows<T>> block(Range range) const {
    return {storage_.row(range.first).data(), channels_, range.count};
  }

  Index channels_;
  Rows<T> storage_;
};

}  // namespace lf

// Telling sources from Gaussian noise, in which a search always finds some shape by chance.
#pragma once

#include "ica/white_samples.h"

namespace lf {

/// Where a negentropy comes from.
enum class Estimate : std::uint8_t { kLogcosh, kHistogram };

/// Below this negentropy a source is weak. A uniform one has 0.057 by log cosh.
inline constexpr double kWeakNegentropy = 0.03;

Vector negentropiesIn(const Sweep& sweep, Estimate estimate);

/// The largest set of outputs of W that a search through Gaussian noise could have given, weakest
/// first.
Indices gaussianSources(const WhiteSamples& samples, const Matrix& w, const Vector& negentropies,
                        Estimate estimate);

/// What a set of outputs has that no rotation of Gaussian noise would.
struct HiddenShapes {
  bool skewness;
  bool kurtosis;

  [[nodiscard]] bool any() const { return skewness || kurtosis; }
};

/// Of the outputs of W, which has orthonormal rows, whether or not they are separated yet.
HiddenShapes hiddenShapes(const WhiteSamples& samples, const Matrix& w);

/// How many independent samples the outputs of W are worth, in the mean.
double independentSamples(const WhiteSamples& samples, const Matrix& w);

/// Those of 0 … count − 1 that are not in `indices`.
Indices allBut(const Indices& indices, Index count);

}  // namespace lf

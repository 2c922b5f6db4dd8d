// Values that were written with few digits carry noise of a known size: step² / 12.
#pragma once

#include "linalg/decompositions.h"

namespace lf {

/// For each column, the root mean square of its values' last places, whether they have a fixed
/// number of decimals or of significant digits. 0 for a column with many digits, and for one with
/// so few different values that they are codes and not measurements. Looks at a few rows.
template <class T>
Vector roundingSteps(const View<T>& x);

/// A variance above this, in columns scaled by `factors`, is surely more than such rounding.
inline double mostRoundingVariance(const Vector& steps, const Vector& factors) {
  return steps.size() == 0 ? 0 : steps.cwiseProduct(factors).cwiseAbs2().maxCoeff() / 2;
}

/// Those of the `candidates` that hold more than rounding to these steps would give them. `pairs`
/// are of the correlations of `rows` rows, whose columns `factors` standardizes.
Indices directionsBeyondRounding(const Eigenpairs& pairs, const Indices& candidates,
                                 const Vector& steps, const Vector& factors, double rows);

}  // namespace lf

// A blend of two sources can hold a solver at a false optimum, so pairs are tried at other angles.
// Each function gives W with some pairs of rows rotated, or nothing if no rotation gains.
#pragma once

#include "ica/white_samples.h"

namespace lf {

/// A flat and a spiky source blend into two that look Gaussian to log cosh, so the weakest are
/// tried at 45° (as in Tichavský, Koldovský and Oja 2006). `negentropies` are by log cosh.
std::optional<Matrix> rotateWeakPair(const WhiteSamples& samples, const Matrix& w,
                                     const Vector& negentropies);

/// Sources with several peaks have a false optimum wherever the peaks line up. The pairs that
/// depend most on each other are tried at all angles, by their histograms. `y` holds W's outputs.
std::optional<Matrix> rotateDependentPairs(Rows<float> y, const Matrix& w);

}  // namespace lf

// The linear system that each group of patches solves, on tiles of registers.
#pragma once

#include "runtime/types.h"

namespace lf {

/// Given [A | B] with A positive definite, replaces B by A⁻¹ B, and spoils A. Only A's upper
/// triangle is read. A's size and B's width are multiples of 8.
void solveInPlace(Rows<float>& augmented);

}  // namespace lf

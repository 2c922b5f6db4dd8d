// Improving one factor of X ≈ Hᵀ W while the other is held. The objective never rises.
#pragma once

#include "nmf/nmf.h"
#include "nmf/table.h"

namespace lf {

/// Each entry v of component c adds linear[c] v + ½ ridge[c] v² to the objective.
struct Penalty {
  Vector linear;
  Vector ridge;
};

// Both give the loss of the result if `side` is the columns', and 0 otherwise.

/// For the squared loss without gaps, where all lines share one Gram matrix. It sweeps the
/// components in turn, for many lines at once (Cichocki and Phan 2009), in the arithmetic of S.
template <class S>
double improveTogether(const NonnegativeTable& table, Side side, Matrix& own, const Matrix& other,
                       const Penalty& penalty);

/// For any loss and any gaps.
double improveEachLine(const NonnegativeTable& table, NmfLoss loss, Side side, Matrix& own,
                       const Matrix& other, const Penalty& penalty);

}  // namespace lf

// The factors that NMF starts from.
#pragma once

#include "nmf/fit.h"

namespace lf {

struct Factors {
  Matrix codes;  ///< H, k × rows
  Matrix parts;  ///< W, k × columns
};

/// Every entry is above 0, unless it was given, since EM cannot move one that is not.
Factors startingFactors(const NonnegativeTable& table, const NmfOptions& options);

}  // namespace lf

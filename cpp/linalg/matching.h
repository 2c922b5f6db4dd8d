// Which component of one fit is which of another.
#pragma once

#include "linalg/conventions.h"

namespace lf {

/// The order and signs that make the columns of `loadings` most like those of `reference`, by the
/// sum of their cosines (Tucker's congruence). Columns that find no partner come last.
Arrangement matchColumns(const Matrix& loadings, const Matrix& reference, bool signsAreFree);

}  // namespace lf

// What a row's code must satisfy.
#pragma once

#include "runtime/types.h"

namespace lf {

enum class CodingMethod : std::uint8_t {
  kLasso,  ///< The exact minimum of ½ ‖x − W h‖² + λ ‖h‖₁.
  kOmp,    ///< Orthogonal matching pursuit.
};

struct CodingRule {
  CodingMethod method = CodingMethod::kLasso;
  double lambda = 0;
  Index maxNonzeros = std::numeric_limits<Index>::max();  ///< OMP stops at this count,
  double maxResidual = 0;  ///< or at this ‖x − W h‖, prorated for a row with gaps.
  bool nonnegative = false;
  /// A lasso code of many atoms may leave out those that break λ by less than this share of it.
  /// Finding them would take most of its time.
  double leeway = 0;

  [[nodiscard]] bool isLasso() const { return method == CodingMethod::kLasso; }
};

}  // namespace lf

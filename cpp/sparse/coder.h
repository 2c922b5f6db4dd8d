// Finding each row's sparse code for a fixed dictionary.
#pragma once

#include "sparse/codes.h"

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
};

template <class T>
class Coder {
 public:
  /// One atom per row. The Gram matrix is formed only if `expectedRows` make it pay.
  Coder(const Rows<T>& atoms, const CodingRule& rule, Index expectedRows);

  struct Result {
    Codes<T> codes;
    bool doubtful = false;  ///< Some row's atoms were too nearly dependent for this precision.
  };

  /// NaN marks a missing entry, which takes no part.
  [[nodiscard]] Result encode(const View<T>& x) const;

  /// Reads its tables in order, which brings them from another core's cache far faster than
  /// coding does.
  void prefetch() const;

 private:
  class RowSolver;

  CodingRule rule_;
  Index atomCount_;
  Rows<T> columns_;  // W: d × atoms, padded.
  Rows<T> gram_;     // WᵀW, padded, or empty.
  Row<T> weights_;   // 1 / ‖atom‖, or empty if all are 1 or the method is the lasso.
};

}  // namespace lf

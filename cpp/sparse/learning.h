// Dictionary learning: minimizes the mean of ½ ‖x − W h‖² + λ ‖h‖₁ over atoms of unit norm.
#pragma once

#include "runtime/report.h"
#include "sparse/sparse_model.h"

namespace lf {

enum class LearningMethod : std::uint8_t {
  kOnline,  ///< An iteration is one mini-batch.
  kBatch,   ///< An iteration codes every row, and never raises the objective.
};

/// Of a mini-batch whose size is not given.
inline constexpr Index kLeastBatchSize = 256;

struct LearningOptions {
  std::optional<Index> nComponents;  ///< Twice the features, if not given.
  std::optional<double> lambda;      ///< In proportion to the rows' typical norm, if not given.
  std::optional<Index> maxNonzeros;  ///< Codes by OMP with this many atoms, in place of the lasso.
  LearningMethod method = LearningMethod::kOnline;
  std::optional<Index> batchSize;  ///< The number of atoms, within 256 to 2,048, if not given.
  bool nonnegative = false;
  bool center = false;
  std::optional<Matrix> initialLoadings;  ///< d × atoms
  int maxIterations = 2000;
  std::optional<double>
      tolerance;  ///< On the objective's relative fall; each method has a default.
  Seed seed = kDefaultSeed;
};

template <class T>
Fitted<SparseModel> learnDictionary(const View<T>& x, const LearningOptions& options,
                                    const Observer<SparseModel>& observer);

}  // namespace lf

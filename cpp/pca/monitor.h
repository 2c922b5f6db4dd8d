// How unusual rows are under a PCA, and which columns are to blame. All is in the fit's own scale.
#pragma once

#include "pca/pca_model.h"

namespace lf {

struct Unusualness {
  Vector t2;  ///< Hotelling's: the squared length of the whitened scores.
  Vector q;   ///< The squared length of the residual.
  Vector t2PValue;
  Vector qPValue;
  Matrix contributions;    ///< The squared residuals, which add up to `q`.
  Matrix t2Contributions;  ///< They add up to `t2`.
};

/// Refuses a model that has none.
const OutlierLaws& requireLaws(const std::optional<OutlierLaws>& laws);

class Monitor {
 public:
  explicit Monitor(const Pca& pca);

  /// It takes the rows over.
  [[nodiscard]] Unusualness judge(Matrix x) const;

 private:
  OutlierLaws laws_;
  Vector mean_;
  Vector factors_;
  Matrix encode_;   // k × d: h = encode z
  Matrix remove_;   // k × d: the residual is z + removeᵀ h.
  Matrix precise_;  // k × d: T² = z · preciseᵀ h
};

}  // namespace lf

// The law of a new row's squared Mahalanobis distance from a fitted model. It is chi-square only if
// the parameters are the true ones. A fit understates the noise, and its axes are a little off, so
// that signal leaks into the residuals.
#pragma once

#include "gaussian/gaussian_model.h"
#include "stats/shifted_f.h"

namespace lf {

/// What a model was fitted to.
struct Training {
  Vector sampleCounts;  ///< The number of rows that had each feature.
  bool sharedNoise;     ///< One variance was fitted for all features, as in PPCA.
};

class DistanceLaw {
 public:
  DistanceLaw(const GaussianModel& model, const Training& training);

  /// For a row with that many entries, of features that were each fitted to `count` rows.
  [[nodiscard]] ShiftedF forRow(double entries, double count) const;

 private:
  double features_;
  bool sharedNoise_;
  double spentRows_ = 0;   // The degrees of freedom that the components took from the noise.
  Eigen::ArrayXd leaks_;   // Per component: 1 if it is strong, and 0 if it is only noise.
  Eigen::ArrayXd ratios_;  // Per component: the true variance along its axis, over the fitted.
};

}  // namespace lf

// The nonnegative weights h of one row or column of X, which has a curvature of its own: it has
// gaps, or its loss is Poisson's.
#pragma once

#include "nmf/half_step.h"

namespace lf {

struct HeldFactor {
  HeldFactor(Matrix rows, Penalty penalty);

  Matrix rows;  ///< One for each entry of a line, k long.
  Vector sums;  ///< Of those rows.
  Penalty penalty;
};

class LineSolver {
 public:
  /// `held` must outlive it.
  LineSolver(const HeldFactor& held, NmfLoss loss) : held_(&held), loss_(loss) {}

  void take(const Line& line);

  /// One projected Newton step that never raises the objective, with at most `sweeps` of coordinate
  /// descent. Gives the fall that the step's slope promised, which vanishes at the optimum.
  double improve(double* h, int sweeps);

  /// Without the penalty.
  [[nodiscard]] double lossAt(const double* h) const;

 private:
  [[nodiscard]] double meanAt(Index entry, const double* h) const;

  /// The objective's gradient. It leaves each entry's μ in `means_`.
  void findGradient(const double* h);

  /// Minimizes the quadratic model over h + step ≥ 0.
  void findStep(const double* h, int sweeps);

  /// The share of a step that is sure to lower the Poisson loss.
  [[nodiscard]] double safeShare(double slope) const;

  const HeldFactor* held_;
  NmfLoss loss_;
  std::vector<const double*> rows_;  // Of the held factor, for the entries that bend the loss.
  std::vector<double> values_;
  std::vector<double> means_;
  Vector sums_;  // Of the rows of all entries that are not missing, for the Poisson loss.
  Vector gradient_;
  Vector step_;
};

}  // namespace lf

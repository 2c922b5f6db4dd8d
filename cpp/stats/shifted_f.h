// The family that stands in for the laws of squared distances from a fitted model.
#pragma once

namespace lf {

/// shift + scale · F(entries, dof)
struct ShiftedF {
  double entries;
  double dof;
  double shift;
  double scale;

  [[nodiscard]] double tail(double squaredDistance) const;

  /// The squared distance that is passed with this chance.
  [[nodiscard]] double limit(double chance) const;
};

}  // namespace lf

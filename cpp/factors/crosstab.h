// The polychoric correlation of two items, by the two-step estimate (Olsson 1979): the most likely
// correlation of their responses, given the thresholds that each item has alone.
#pragma once

#include "factors/answers.h"

namespace lf {

class Crosstab {
 public:
  /// `answers` must outlive it.
  Crosstab(const Answers& answers, Index i, Index j);

  /// 0 if no two rows differ in both items.
  [[nodiscard]] double correlation() const { return correlation_; }

  /// Whether the answers alone would have given ±1.
  [[nodiscard]] bool wasCorrected() const { return wasCorrected_; }

  /// What a row adds to the estimate's error, by its two codes, and so with gaps too. It counts
  /// the error of the thresholds (Muthén 1984).
  [[nodiscard]] Matrix influence();

 private:
  /// The chance of two answers, and its first two derivatives by the correlation.
  struct Cell {
    double chance;
    double slope;
    double bend;
  };

  bool orderAnswers();
  void maximize();
  void moveTo(double correlation);
  [[nodiscard]] Cell cell(Index a, Index b) const;

  const Answers* answers_;
  Index i_;
  Index j_;
  const Item* first_;
  const Item* second_;
  Matrix counts_;  // Its last row and column are for the gaps.
  // For each pair of edges (h, k): Φ₂(h, k) − Φ(h) Φ(k) and its derivatives, at sin(angle_).
  Matrix excess_;
  Matrix slopes_;
  Matrix bends_;
  double angle_ = 0;
  double correlation_ = 0;
  bool wasCorrected_ = false;
};

}  // namespace lf

// Negentropy from a smooth histogram (Pham 2004), which sees any shape: skew, peaks and steps. Each
// sample is spread over four bins by a cubic B-spline, so the estimate has two derivatives. To
// smooth is to add noise to each source, and that leaves independent sources independent.
#pragma once

#include "runtime/types.h"

namespace lf {

/// For a source of mean 0 and variance 1. A histogram is held as Σ 1, Σ t, Σ t² and Σ t³ for each
/// cell, with t a sample's place in its cell.
class EntropyEstimator {
 public:
  /// More samples get narrower cells.
  explicit EntropyEstimator(Index samples);

  /// How many doubles a histogram holds, or a table of G.
  [[nodiscard]] Index size() const { return 4 * cells_; }

  template <class T>
  void addSamples(double* histogram, const T* y, Index count) const;

  /// In nats, less what chance gives a Gaussian source. If `table` is given, it receives
  /// G = −log density as a cubic for each cell. The entropy's gradient is that of E[G].
  double negentropy(const double* histogram, double* table = nullptr) const;

  /// Of each row of y.
  [[nodiscard]] Vector negentropies(const Rows<float>& y) const;

  /// Replaces y by g(y), writes g′(y) to `slopes`, and returns their sum.
  template <class T>
  double applyTable(const double* table, T* y, T* slopes, Index count) const;

 private:
  /// Of the bins' shares of the samples, which it replaces by G.
  double entropyOf(Vector& shares) const;

  double samples_;
  double cellsPerUnit_;
  Index cells_;
  double gaussianEntropy_;
};

}  // namespace lf

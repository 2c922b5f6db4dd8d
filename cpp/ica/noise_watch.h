// Gaussian sources have no best rotation, and a solver would turn them for thousands of steps.
#pragma once

#include "ica/gaussianity.h"
#include "ica/solver.h"

namespace lf {

/// The default solver. It notices when only Gaussian sources are still moving, and from then on
/// counts the others alone.
class NoiseWatch {
 public:
  /// The solver's outputs are W B z, with B the identity unless a `basis` is given.
  NoiseWatch(const WhiteSamples& samples, Estimate estimate, std::optional<Matrix> basis = {})
      : samples_(samples), estimate_(estimate), basis_(std::move(basis)) {}

  /// May be called again, for the same samples in another precision.
  Solution solve(SolverRun run, Matrix w);

  void giveUpAllBut(Indices real) { real_ = std::move(real); }

  /// The outputs that still count, once some have been given up as noise.
  [[nodiscard]] const std::optional<Indices>& realSources() const { return real_; }

  /// Whether it expects to give some up soon.
  [[nodiscard]] bool suspectsNoise() const { return suspectsNoise_; }

 private:
  void look(const SolverStep& step);

  const WhiteSamples& samples_;
  Estimate estimate_;
  std::optional<Matrix> basis_;
  int steps_ = 0;
  Vector earlier_;  // The negentropies at the last look.
  bool suspectsNoise_ = false;
  std::optional<Indices> real_;
};

}  // namespace lf

// Principal component analysis.
#pragma once

#include "pca/pca_model.h"
#include "rotation/rotation.h"

namespace lf {

struct PcaOptions {
  std::optional<Index> nComponents;
  bool chooseByEvidence = false;
  std::optional<double> varianceToKeep;
  bool whiten = false;
  bool center = true;
  bool scale = false;
  bool robust = false;
  double slownessPenalty = 0;
  Rotation rotation = Rotation::kNone;
  std::optional<bool> normalize;
  Seed seed = kDefaultSeed;

  [[nodiscard]] bool needsDenseRows() const { return robust || slownessPenalty > 0; }
};

/// Fits all the rows, whatever `robust` says.
template <class T>
Fitted<Pca> fitPca(const View<T>& x, const PcaOptions& options);

/// Fits the rows that are not wild. It changes their order in x.
template <class T>
Fitted<Pca> fitRobustPca(Rows<T>& x, const PcaOptions& options, const Observer<Pca>& observer);

Fitted<Pca> fitPca(const Moments& moments, const PcaOptions& options);
Fitted<Pca> fitPca(const SparseData& x, const PcaOptions& options, const Observer<Pca>& observer);

}  // namespace lf

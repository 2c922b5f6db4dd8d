// Fitting ICA: whiten within the rank, solve, then order and describe the sources.
#pragma once

#include "ica/contrast.h"
#include "ica/ica_model.h"
#include "runtime/report.h"

namespace lf {

enum class IcaAlgorithm : std::uint8_t { kAuto, kFastIca, kPicard, kInfomax };

struct IcaOptions {
  std::optional<Index> nComponents;
  IcaAlgorithm algorithm = IcaAlgorithm::kAuto;
  bool deflation = false;
  Contrast contrast = Contrast::kLogcosh;
  std::optional<Matrix> initialLoadings;  ///< d × k
  int maxIterations = 2000;
  std::optional<double> tolerance;  ///< The default depends on the data's precision.
  Seed seed = kDefaultSeed;
};

/// Takes the data over, to whiten it in place.
template <class T>
Fitted<Ica> fitIca(Rows<T> x, const IcaOptions& options, const Observer<Ica>& observer);

}  // namespace lf

// Fitting ICA: whiten within the rank, set glitches aside, unmix, then order and describe the
// sources.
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
  std::optional<Contrast>
      contrast;  ///< By default log cosh, and histograms where that is in doubt.
  std::optional<Matrix> initialLoadings;  ///< d × k
  int maxIterations = 2000;
  std::optional<double> tolerance;  ///< The default depends on the data's precision.
  Seed seed = kDefaultSeed;
};

/// Takes the data over, to whiten it in place. If it holds wild rows, `readAgain` must give it
/// anew.
template <class T>
Fitted<Ica> fitIca(Rows<T> x, const std::function<Rows<T>()>& readAgain, const IcaOptions& options,
                   const Observer<Ica>& observer);

}  // namespace lf

// Fitting NMF, by alternating steps with extrapolation (Ang and Gillis 2019).
#pragma once

#include "nmf/nmf.h"
#include "nmf/table.h"
#include "runtime/report.h"

namespace lf {

enum class NmfStart : std::uint8_t { kSvd, kRandom };

struct NmfOptions {
  std::optional<Index> nComponents;  ///< Half the table's shorter side, up to 10, if not given.
  NmfLoss loss = NmfLoss::kSquared;
  double lambda = 0;
  NmfStart start = NmfStart::kSvd;
  std::optional<Matrix> initialLoadings;  ///< d × k
  /// The tolerance is on the objective's relative fall in an iteration, averaged over the last few.
  Stopping stopping{2000, 1e-5};
  Seed seed = kDefaultSeed;
};

Fitted<Nmf> fitNmf(NonnegativeTable table, const NmfOptions& options,
                   const Observer<Nmf>& observer);

}  // namespace lf

#pragma once

#include "image/restoration.h"

namespace lf {

struct DenoiseOptions {
  std::optional<double> sigma;  ///< Estimated, if not given.
  Quality quality = Quality::kBest;
  Seed seed = kDefaultSeed;
};

/// Removes white Gaussian noise.
Restored denoise(Picture picture, const DenoiseOptions& options,
                 const Observer<SparseModel>& observer);

}  // namespace lf

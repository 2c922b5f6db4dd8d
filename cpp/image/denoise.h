#pragma once

#include "image/restoration.h"

namespace lf {

struct DenoiseOptions {
  std::optional<double> sigma;  ///< Of white noise. If not given, the noise is estimated.
  double strength = 1;          ///< A factor on the noise's deviation.
  std::optional<Area> region;   ///< The only part that is wanted.
  Quality quality = Quality::kBest;
  Seed seed = kDefaultSeed;
};

Restored denoise(Picture picture, const DenoiseOptions& options,
                 const Observer<SparseModel>& observer);

}  // namespace lf

#pragma once

#include "image/restoration.h"

namespace lf {

struct InpaintOptions {
  bool alpha = false;  ///< Fills the marked pixels' alpha too.
  Quality quality = Quality::kBest;
  Seed seed = kDefaultSeed;
};

/// Fills the pixels where `mask` is nonzero, whatever they hold, and leaves the others as they are.
Restored inpaint(Picture picture, const std::vector<std::uint8_t>& mask,
                 const InpaintOptions& options, const Observer<SparseModel>& observer);

}  // namespace lf

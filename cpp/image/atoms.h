// Dictionaries of image patches: learning one, drawing it, and approximating an image with it.
#pragma once

#include "image/patches.h"
#include "sparse/learning.h"

namespace lf {

struct AtomOptions {
  Index patchSize = 8;
  Index count = 40'000;  ///< Patches, from each picture in proportion to its area.
  std::optional<bool> color;
  LearningOptions learning;
};

inline constexpr Index kDefaultAtoms = 256;

Fitted<SparseModel> learnAtoms(const std::vector<Picture>& pictures, const AtomOptions& options,
                               const Observer<SparseModel>& observer);

struct MosaicOptions {
  std::optional<Index> columns;  ///< A square, if not given.
  Index gap = 1;
};

/// RGBA. Zero is mid-grey, each atom is scaled to its own largest entry, and the gaps are black.
Picture atomMosaic(const Matrix& loadings, const MosaicOptions& options);

struct Approximation {
  Picture image;
  double psnr = 0;
  double meanNonzeros = 0;
  Report report;
};

/// The stride is the patch size, if not given.
Approximation approximate(Picture picture, const SparseModel& model, const CodingOptions& coding,
                          std::optional<Index> stride);

}  // namespace lf

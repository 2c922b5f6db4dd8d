// Rebuilding an image from the sparse codes of its patches.
#pragma once

#include "image/patches.h"
#include "sparse/sparse_model.h"

namespace lf {

/// Each patch is coded less its mean. Grey atoms code a colour image's opponent planes in turn.
class PatchCoder {
 public:
  PatchCoder(const SparseModel& model, const CodingRule& rule);

  struct Result {
    Planes planes;
    double patches = 0;
    double nonzeros = 0;
    Index inexactCodes = 0;
  };

  /// NaN marks a missing pixel. If there is any, only the patches with gaps are coded, and a pixel
  /// that lies in no well-observed patch stays NaN.
  [[nodiscard]] Result rebuild(const Planes& planes, Index stride) const;

  [[nodiscard]] PatchShape shape() const { return shape_; }

 private:
  PatchShape shape_;
  Rows<float> atoms_;
  Row<float> mean_;
  Coder<float> coder_;
};

}  // namespace lf

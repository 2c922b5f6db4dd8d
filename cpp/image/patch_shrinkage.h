// Denoising a plane by the sparse code of each patch on a grid. A patch keeps its mean.
#pragma once

#include "image/plane_noise.h"
#include "sparse/sparse_model.h"

namespace lf {

/// Keeps the cosines that stand clear of the noise, which is the exact code in that basis.
Plane codeWithCosines(const Plane& noisy, const PlaneNoise& noise, Index stride);

/// OMP on a learnt dictionary, until the residual is the size of the noise (Elad and Aharon 2006).
class AtomDenoiser {
 public:
  /// For grey atoms of 8 × 8, and noise with this spectrum.
  AtomDenoiser(const SparseModel& model, const dct::Spectrum& deviations);

  [[nodiscard]] Plane code(const Plane& noisy, const PlaneNoise& noise, Index stride) const;

 private:
  Rows<float> atoms_;  // Whitened spectra.
  Coder<float> coder_;
};

}  // namespace lf

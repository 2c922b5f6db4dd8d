#include "image/patch_shrinkage.h"

#include "image/matching.h"
#include "image/votes.h"

namespace lf {
namespace {

using dct::kLength;

constexpr float kThreshold = 2.7F;  // In deviations of the noise,
constexpr float kResidual = 1.1F;   // as is this.
constexpr Index kMostAtoms = 10;

/// Replaces whitened spectra, one in each row, by their estimates, and says how far to trust each.
using Shrinkage = std::function<void(Rows<float>& spectra, Row<float>& weights)>;

Plane shrinkPatches(const Plane& noisy, const PlaneNoise& noise, Index stride,
                    const Shrinkage& shrink) {
  constexpr Index kBatch = 64;
  const dct::Spectrum whitening = noise.deviations.inverse();
  Votes votes(noisy);
  patchGrid(noisy, stride).forEachApart([&](const Corners& corners) {
    Rows<float> spectra;
    Row<float> weights = Row<float>::Ones(kBatch);
    Row<float> means(kBatch);
    for (const Range batch : Blocks{std::ssize(corners), kBatch}) {
      spectra.resize(batch.count, kLength);
      for (Index i = 0; i < batch.count; ++i) {
        const Corner at = corners[batch.first + i];
        dct::forward(&spectra(i, 0), &noisy(at.y, at.x), noisy.cols(), whitening,
                     1 / noise.factorAt(at));
        means[i] = std::exchange(spectra(i, 0), 0);
      }
      shrink(spectra, weights);
      spectra.col(0) = means.head(batch.count);
      for (Index i = 0; i < batch.count; ++i) {
        const Corner at = corners[batch.first + i];
        dct::inverse(&spectra(i, 0), &spectra(i, 0), noise.deviations, noise.factorAt(at));
        votes.add(at, &spectra(i, 0), weights[i]);
      }
    }
  });
  return std::move(votes).means();
}

/// The weight is the inverse of the noise that is let through.
void keepLarge(Rows<float>& spectra, Row<float>& weights) {
  using Bits = simd::Bits<float>;
  const simd::Floats bar = simd::constant(square(kThreshold));
  for (Index i = 0; i < spectra.rows(); ++i) {
    float* spectrum = &spectra(i, 0);
    Bits kept{};
#pragma GCC unroll 16
    for (Index k = 0; k < kLength; k += 4) {
      const simd::Floats values = simd::load(spectrum + k);
      const Bits isLarge = values * values > bar;
      simd::store(spectrum + k, std::bit_cast<simd::Floats>(std::bit_cast<Bits>(values) & isLarge));
      kept -= isLarge;
    }
    weights[i] = 1 / static_cast<float>(1 + kept[0] + kept[1] + kept[2] + kept[3]);
  }
}

Rows<float> whitenedAtoms(const SparseModel& model, const dct::Spectrum& deviations) {
  Rows<float> atoms = model.loadings.transpose().cast<float>();
  const dct::Spectrum whitening = deviations.mean() / deviations;
  for (Index j = 0; j < atoms.rows(); ++j)
    dct::forward(&atoms(j, 0), &atoms(j, 0), dct::kSide, whitening, 1);
  atoms.col(0).setZero();
  return atoms;
}

}  // namespace

Plane codeWithCosines(const Plane& noisy, const PlaneNoise& noise, Index stride) {
  return shrinkPatches(noisy, noise, stride, keepLarge);
}

AtomDenoiser::AtomDenoiser(const SparseModel& model, const dct::Spectrum& deviations)
    : atoms_(whitenedAtoms(model, deviations)),
      coder_(atoms_,
             {.method = CodingMethod::kOmp,
              .maxNonzeros = kMostAtoms,
              .maxResidual = kResidual * std::sqrt(kLength - 1)},
             atoms_.rows()) {}

Plane AtomDenoiser::code(const Plane& noisy, const PlaneNoise& noise, Index stride) const {
  const auto allowed = static_cast<float>(square(kResidual) * (kLength - 1));
  return shrinkPatches(noisy, noise, stride, [&](Rows<float>& spectra, Row<float>&) {
    // Most patches of most photographs are noise alone, and need no search.
    Indices busy;
    for (Index i = 0; i < spectra.rows(); ++i) {
      if (simd::dot(&spectra(i, 0), &spectra(i, 0), kLength) > allowed) busy.push_back(i);
    }
    Rows<float> rest = spectra(busy, Eigen::placeholders::all);
    spectra.setZero();
    if (busy.empty()) return;
    const Codes<float> codes = coder_.encode(rest).codes;
    for (Index i = 0; i < codes.rows(); ++i) {
      float* estimate = &spectra(busy[i], 0);
      codes.addDecoded(estimate, i, atoms_);
      // What a full code still leaves is detail, but for the noise's share of it.
      rest.row(i) -= spectra.row(busy[i]);
      const float left = rest.row(i).squaredNorm();
      if (left > allowed) simd::addScaled(estimate, 1 - allowed / left, &rest(i, 0), kLength);
    }
  });
}

}  // namespace lf

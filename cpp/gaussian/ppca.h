// Probabilistic PCA (Tipping and Bishop 1999): a Gaussian model with one noise variance.
#pragma once

#include "gaussian/em.h"
#include "pca/principal_axes.h"

namespace lf {

enum class PpcaMethod : std::uint8_t {
  kAuto,  ///< The closed form, or EM if entries are missing.
  kEm,    ///< EM from random loadings.
};

struct PpcaOptions {
  std::optional<Index> nComponents;  ///< Minka's choice, or with gaps the BIC's, if not given.
  PpcaMethod method = PpcaMethod::kAuto;
  bool scale = false;
  Stopping stopping = kEmStopping;
  Seed seed = kDefaultSeed;
};

struct Ppca {
  Vector mean;
  Matrix loadings;  ///< d × k, in the data's units.
  Vector scale;     ///< Feature j has the noise variance noiseVariance · scaleⱼ².
  double noiseVariance = 1;
  std::optional<Vector> sampleCounts{};  ///< The number of fitted rows that had each feature.

  [[nodiscard]] GaussianModel distribution() const {
    return GaussianModel::uncorrelated(mean, loadings, noiseVariance * scale.cwiseAbs2());
  }
};

template <class T>
Fitted<Ppca> fitPpca(const View<T>& x, const PpcaOptions& options, const Observer<Ppca>& observer);
Fitted<Ppca> fitPpca(const Moments& moments, const PpcaOptions& options,
                     const Observer<Ppca>& observer);

/// The maximum W = U (Λ − σ² I)^½ for the scaled data less its mean, where σ² is the mean of the
/// eigenvalues left out, or `noiseFloor` if that is more.
GaussianModel closedFormPpca(const PrincipalAxes& axes, Index k, double noiseFloor);

}  // namespace lf

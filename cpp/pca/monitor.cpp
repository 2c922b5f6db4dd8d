#include "pca/monitor.h"

#include "linalg/centring.h"
#include "linalg/products.h"
#include "runtime/error.h"
#include "runtime/finite.h"

namespace lf {

const OutlierLaws& requireLaws(const std::optional<OutlierLaws>& laws) {
  if (laws) return *laws;
  refuse("option",
         "This PCA has no limits for outliers: it comes from parameters, a slownessPenalty or"
         " saved format 1. Fit a plain one to the rows, or to their Moments.");
}

Monitor::Monitor(const Pca& pca)
    : laws_(requireLaws(pca.outlierLaws)),
      mean_(pca.mean),
      factors_(pca.scale.cwiseInverse()),
      encode_(pca.scoreWeights.value_or(pca.loadings).transpose()),
      remove_(pca.loadings.transpose()),
      precise_(encode_) {
  if (pca.factorCorrelation)
    precise_ = product<double>(invert(*pca.factorCorrelation).matrix, encode_);
  for (Index c = 0; c < encode_.rows(); ++c) {
    // A component past the rank has an arbitrary direction, and counts as residual.
    const double variance = pca.factorCorrelation ? 1 : pca.explainedVariance[c];
    for (Index j = 0; j < encode_.cols(); ++j) {
      remove_(c, j) *= variance > 0 ? -1 : 0;
      precise_(c, j) *= variance > 0 ? 1 / variance : 0;
    }
  }
}

Unusualness Monitor::judge(Matrix x) const {
  requireComplete<double>(x);
  const Index n = x.rows();
  const Index d = x.cols();
  const Centring<double> centring(mean_, factors_);
  Unusualness found{Vector(n), Vector(n), Vector(n), Vector(n), std::move(x), Matrix(n, d)};
  forEachBlock(Blocks::ofRows(n, 2 * d), [&](Range range) {
    auto residuals = found.contributions.middleRows(range.first, range.count);
    const Matrix z = centring.of<double>(residuals);
    const Matrix h = rowProducts<double>(z, encode_);
    multiply<double>(found.t2Contributions.middleRows(range.first, range.count), h, precise_);
    multiply<double>(residuals, h, remove_);
    for (Index i = range.first; i < range.end(); ++i) {
      const double* row = &z(i - range.first, 0);
      double* ofT2 = &found.t2Contributions(i, 0);
      double* ofQ = &found.contributions(i, 0);
      double t2 = 0;
      double q = 0;
      for (Index j = 0; j < d; ++j) {
        t2 += ofT2[j] *= row[j];
        q += ofQ[j] = square(row[j] + ofQ[j]);
      }
      requireNoOverflow(std::isfinite(t2 + q));
      found.t2PValue[i] = laws_.t2.tail(found.t2[i] = std::max(t2, 0.0));
      found.qPValue[i] = laws_.q.tail(found.q[i] = q);
    }
  });
  return found;
}

}  // namespace lf

#include "ica/white_fit.h"

#include <algorithm>

#include "ica/unmixing.h"
#include "linalg/conventions.h"
#include "linalg/products.h"

namespace lf {
namespace {

Matrix startingPoint(const Matrix& whiten, const IcaOptions& options) {
  const Index k = whiten.rows();
  Random random(options.seed);
  if (!options.initialLoadings) return randomOrthonormalRows(k, k, random);
  const auto inverse = leftInverse(product<double>(whiten, *options.initialLoadings));
  if (!inverse) {
    refuse("rank", "The columns of initialLoadings are linearly dependent within this data.");
  }
  Matrix w = inverse->rowwise().normalized();
  if (options.algorithm == IcaAlgorithm::kInfomax) return w;
  return nearestOrthonormal(nearestOrthonormal(w));
}

/// Pairs each source with the initial one that it correlates with most, strongest pairs first.
Arrangement matchInitial(const Matrix& w, const Matrix& initial) {
  const Matrix correlations = rowProducts<double>(initial, w);
  Matrix strengths = correlations.cwiseAbs();
  Arrangement arrangement{Indices(w.rows()), Vector(w.rows())};
  for (Index pair = 0; pair < w.rows(); ++pair) {
    Index place = 0;
    Index source = 0;
    strengths.maxCoeff(&place, &source);
    arrangement.order[place] = source;
    arrangement.signs[place] = correlations(place, source) < 0 ? -1 : 1;
    strengths.row(place).setConstant(-1);
    strengths.col(source).setConstant(-1);
  }
  return arrangement;
}

Ica modelAt(const WhiteData& data, const Matrix& w) {
  const Matrix unit = w.rowwise().normalized();
  const Matrix axes = data.whitening.unwhiten.topRows(w.rows()).transpose();
  return {data.moments.mean, product<double>(axes, invert(unit).matrix),
          product<double>(unit, data.whiten)};
}

void warnOfGaussianSources(Report& report, Index gaussian, Index sources, Index rows) {
  if (gaussian < 2) return;
  report.warn(
      "gaussian-sources",
      text(gaussian, " of the ", sources, " sources cannot be told from Gaussian noise in ", rows,
           " rows. ICA cannot separate those from one another: any rotation of them fits"
           " as well. They have the smallest negentropy."));
}

}  // namespace

WhiteFit fitWhite(const WhiteData& data, const IcaOptions& options, const Observer<Ica>& observer) {
  if (options.initialLoadings && options.initialLoadings->cols() > data.whitening.rank()) {
    refuse("rank", "initialLoadings has ", options.initialLoadings->cols(),
           " columns, but the data has rank ", data.whitening.rank(),
           ". Leave it out to start afresh.");
  }
  Report report;
  const Index k = data.whitening.componentCount(wantedCount(options), report);
  const Matrix start = startingPoint(data.whiten, options);
  const Unmixing found = findUnmixing(
      *data.samples, start, options, [&](const Matrix& w, double objective, double fraction) {
        recordIteration(report, observer, objective, fraction, [&] { return modelAt(data, w); });
      });
  report.finish(found.termination, "ICA");
  warnOfGaussianSources(report, std::ssize(found.gaussian), k, data.samples->count());

  const Ica model = modelAt(data, found.w);
  const Vector standardizer = data.moments.columns().standardizer();
  const Arrangement arrangement =
      options.initialLoadings ? matchInitial(found.w, start)
                              : Arrangement::byVariance(standardizer.asDiagonal() * model.loadings);
  Indices gaussian;
  for (const Index source : found.gaussian)
    gaussian.push_back(std::ranges::find(arrangement.order, source) - arrangement.order.begin());
  Vector shares = model.loadings.colwise().squaredNorm().transpose();
  shares /= data.moments.covariance.trace();
  return {{{model.mean, arrangement.columns(model.loadings), arrangement.rows(model.unmixing),
            arrangement.values(found.kurtosis), arrangement.values(found.negentropy),
            arrangement.values(shares)},
           std::move(report)},
          std::move(gaussian)};
}

}  // namespace lf

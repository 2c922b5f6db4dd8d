// The d × d covariance for tall data, the n × n Gram matrix for wide data, and before either the
// quick routes to a few axes, which hand over whenever they cannot vouch for their result.
#include "pca/principal_axes.h"

#include "linalg/lanczos.h"
#include "pca/few_axes.h"
#include "pca/wide_axes.h"
#include "runtime/error.h"
#include "stats/rounding.h"
#include "stats/whitening.h"

namespace lf {

PrincipalAxes::PrincipalAxes(ColumnSummary summary, Scaling scaling)
    : columns(std::move(summary)), scale(Vector::Ones(columns.mean.size())) {
  if (scaling == Scaling::kNone) return;
  const double correction = scaling == Scaling::kSample ? columns.count / (columns.count - 1) : 1;
  scale = (columns.variance * correction).cwiseSqrt();
  for (const Index j : columns.constantColumns()) scale[j] = 1;
}

Vector PrincipalAxes::factors() const {
  Vector result = scale.cwiseInverse();
  for (const Index j : columns.constantColumns()) result[j] = 0;
  return result;
}

double PrincipalAxes::totalVariance() const { return columns.variance.dot(factors().cwiseAbs2()); }

Matrix PrincipalAxes::scaled(const Matrix& covariance) const {
  const Vector by = factors();
  return by.asDiagonal() * covariance * by.asDiagonal();
}

bool PrincipalAxes::resolves(const Eigenpairs& found, double range) const {
  const double rounding = columns.roundingVariance().dot(factors().cwiseAbs2());
  return found.values.minCoeff() > range * found.values[0] + rounding;
}

PrincipalAxes PrincipalAxes::with(Eigenpairs found, Index dataRank) && {
  rank = std::min(dataRank, found.values.size());
  found.values.tail(found.values.size() - rank).setZero();
  pairs = {found.values.cwiseMax(0), std::move(found.vectors)};
  return std::move(*this);
}

PrincipalAxes principalAxes(const Moments& moments, const AxesRequest& request) {
  requireRows(std::round(moments.count), 2, "A fit");
  PrincipalAxes axes(moments.columns(), request.scaling);
  const Index d = axes.features();
  const Index most = request.count.value_or(d);
  if (most > d) requireRank(most, Whitening(moments).rank());
  const Matrix covariance = axes.scaled(moments.covariance);
  Eigenpairs pairs = leadingEigen(covariance, most);
  const bool clear = pairs.values.minCoeff() > mostRoundingVariance(moments.steps, axes.factors());
  if (clear && axes.resolves(pairs)) return std::move(axes).with(std::move(pairs), d);

  const Index rank = Whitening(moments).rank();
  requireRank(1, rank);
  if (most < d) pairs = symmetricEigen(covariance);
  if (!axes.resolves(pairs.leading(std::min(most, rank)))) {
    refineEigenpairs(covariance, pairs);
  }
  return std::move(axes).with(pairs.leading(request.count.value_or(rank)), rank);
}

template <class T>
PrincipalAxes principalAxes(const View<T>& x, const AxesRequest& request) {
  requireRows(static_cast<double>(x.rows()), 2, "A fit");
  if (auto axes = fewAxes<T>(x, request)) return std::move(*axes);
  if (x.rows() < x.cols()) return axesOfWide<T>(x, request);
  return principalAxes(momentsOf<T>(x), request);
}

template PrincipalAxes principalAxes(const View<float>&, const AxesRequest&);
template PrincipalAxes principalAxes(const View<double>&, const AxesRequest&);

}  // namespace lf

#include "ica/ica_model.h"

#include "linalg/decompositions.h"
#include "linalg/products.h"
#include "runtime/error.h"
#include "runtime/finite.h"
#include "runtime/parallel.h"
#include "stats/column_summary.h"

namespace lf {

Ica Ica::fromLoadings(Vector mean, Matrix loadings) {
  // A square matrix's inverse does not depend on the rows' units, so take those out first.
  Vector factors = Vector::Ones(loadings.rows());
  if (loadings.rows() == loadings.cols()) {
    factors = loadings.cwiseAbs().rowwise().maxCoeff().cwiseMax(1e-300).cwiseInverse();
  }
  const auto inverse = leftInverse(factors.asDiagonal() * loadings);
  if (!inverse) {
    refuse("rank", "The loadings' columns are linearly dependent, so they cannot be unmixed.");
  }
  return {std::move(mean), std::move(loadings), *inverse * factors.asDiagonal()};
}

template <class T>
Rows<T> Ica::remove(Rows<T> x, const Indices& components) const {
  using Eigen::placeholders::all;
  requireComplete<T>(x);
  if (components.empty()) return x;
  const AffineMap chosen = AffineMap::encoder(unmixing(components, all), mean);
  const Rows<T> patterns = -loadings(all, components).transpose().template cast<T>();
  forEachBlock(Blocks::ofRows(x.rows(), x.cols()), [&](Range range) {
    auto block = x.middleRows(range.first, range.count);
    addProduct<T>(block, chosen.apply<T>(block), patterns);
  });
  return x;
}

template <class T>
Vector Ica::correlate(const View<T>& x, const Vector& reference) const {
  requireRows(static_cast<double>(x.rows()), 2, "correlate");
  const Row<double> centred = (reference.array() - reference[0]).transpose();
  const Row<double> direction = (centred.array() - centred.mean()).matrix().stableNormalized();
  if (direction.isZero(0)) {
    refuse("rank", "The reference is constant, so no correlation with it is defined.");
  }
  const Rows<T> sources = encoder().apply<T>(x);
  const ColumnSummary columns = summarizeColumns<T>(sources);
  Vector sums = Vector::Zero(sources.cols());
  for (Index t = 0; t < sources.rows(); ++t) {
    sums += direction[t] * (sources.row(t).transpose().template cast<double>() - columns.mean);
  }
  return (sums.cwiseProduct(columns.standardizer()) / std::sqrt(columns.count))
      .cwiseMin(1)
      .cwiseMax(-1);
}

double amariDistance(const Matrix& unmixing, const Matrix& mixing) {
  const Matrix gains = product<double>(unmixing, mixing).cwiseAbs();
  const auto k = static_cast<double>(gains.rows());
  const double distance = gains.rowwise().sum().cwiseQuotient(gains.rowwise().maxCoeff()).sum() +
                          gains.colwise().sum().cwiseQuotient(gains.colwise().maxCoeff()).sum() -
                          2 * k;
  if (!std::isfinite(distance)) {
    refuse("rank", "unmixing × mixing has a row or column of zeros: a source is lost.");
  }
  return k == 1 ? 0 : distance / (2 * k * (k - 1));
}

template Rows<float> Ica::remove(Rows<float>, const Indices&) const;
template Rows<double> Ica::remove(Rows<double>, const Indices&) const;
template Vector Ica::correlate(const View<float>&, const Vector&) const;
template Vector Ica::correlate(const View<double>&, const Vector&) const;

}  // namespace lf

#include "pca/row_distances.h"

#include "linalg/centring.h"
#include "linalg/products.h"

namespace lf {

RowDistances::RowDistances(Matrix plainScores, Vector squaredLengths, const PrincipalAxes& axes)
    : scores(std::move(plainScores)), q(std::move(squaredLengths)) {
  constexpr double kLessRounding = 1 - 1e-13;  // So that a row in the span is at 0 exactly.
  const double total = axes.totalVariance();
  q *= kLessRounding;
  for (Index c = 0; c < scores.rows(); ++c) {
    const double factor = std::sqrt(total / axes.pairs.values[c]);
    for (Index i = 0; i < q.size(); ++i) {
      q[i] = std::max(q[i] - square(scores(c, i)), 0.0);
      scores(c, i) *= factor;
    }
  }
}

template <class S, class T>
RowDistances RowDistances::of(const View<T>& x, const PrincipalAxes& axes, Index count) {
  const Centring<S> centring(axes.columns.mean, axes.unitFactors());
  const Rows<S> directions = axes.pairs.leading(count).vectors.template cast<S>();
  Matrix scores = Matrix::Zero(count, x.rows());
  Vector lengths(x.rows());
  forEachBlock(Blocks::ofRows(x.rows(), x.cols()), [&](Range range) {
    const Rows<S> z = centring.template of<T>(x.middleRows(range.first, range.count));
    addInDouble<S>(scores.middleCols(range.first, range.count), rowProducts<S>(directions, z));
    for (Index i = 0; i < range.count; ++i)
      lengths[range.first + i] = simd::dot(&z(i, 0), &z(i, 0), z.cols());
  });
  return {std::move(scores), std::move(lengths), axes};
}

template RowDistances RowDistances::of<float, float>(const View<float>&, const PrincipalAxes&,
                                                     Index);
template RowDistances RowDistances::of<double, float>(const View<float>&, const PrincipalAxes&,
                                                      Index);
template RowDistances RowDistances::of<double, double>(const View<double>&, const PrincipalAxes&,
                                                       Index);

}  // namespace lf

#include "factors/correlations.h"

#include "runtime/finite.h"
#include "stats/rounding.h"
#include "stats/whitening.h"

namespace lf {

template <class T>
void requireIndependentInCompleteRows(const View<T>& x) {
  const std::size_t plenty = 2 * x.cols() + 10;
  Indices complete;
  for (Index i = 0; i < x.rows() && complete.size() < 50 * plenty; ++i) {
    if (allFinite<T>(x.row(i))) complete.push_back(i);
  }
  if (complete.size() < plenty) return;
  const Moments moments = momentsOf<T>(x(complete, Eigen::placeholders::all));
  if (moments.columns().constantColumns().empty()) requireIndependentColumns(moments);
}

template <class T>
void requireSampleRows(const View<T>& x) {
  if (x.rows() != x.cols() || !(x.array() == x.transpose().array()).all()) return;
  refuse("shape",
         "The data is square and symmetric, like a matrix of correlations or covariances, but "
         "rows must be samples. Pass Moments.fromCovariance(matrix, { nSamples }).");
}

void requireVaryingColumns(const ColumnSummary& columns) {
  const Indices constant = columns.constantColumns();
  if (constant.empty()) return;
  refuse("rank", "Correlations are not defined for a constant column. Leave out ",
         nameColumns(constant), ".");
}

void requireIndependentColumns(const Moments& moments) {
  requireVaryingColumns(moments.columns());
  Matrix shifted = moments.correlation();
  shifted.diagonal().array() -=
      1e-3 + mostRoundingVariance(moments.steps, moments.columns().standardizer());
  if (choleskyFactor(shifted)) return;  // Far from singular, and much quicker to show than a rank.
  const Whitening whitening(moments);
  if (whitening.redundantColumns.empty()) return;
  refuse("rank", "The data has rank ", whitening.rank(), ", not ", shifted.rows(), ": ",
         nameColumns(whitening.redundantColumns),
         " follow exactly from one another, as a copy or a total does."
         " Leave out the copy or the total.");
}

template <class T>
std::optional<EstimatedMoments> regularMoments(const View<T>& x, const Headway& headway) {
  requireSampleRows<T>(x);
  if (!hasGaps<T>(x) && x.rows() > x.cols()) {
    Moments moments = momentsOf<T>(x);
    requireIndependentColumns(moments);
    return EstimatedMoments{std::move(moments)};
  }
  const ColumnSummary observed = summarizeObserved<T>(x);
  requireVaryingColumns(observed);
  auto moments = unrestrictedMoments<T>(x, observed, headway);
  if (!moments) requireIndependentInCompleteRows<T>(x);
  return moments;
}

template <class T>
EstimatedMoments requireRegularMoments(const View<T>& x, const char* purpose,
                                       const Headway& headway) {
  requireSampleRows<T>(x);
  requireRows(static_cast<double>(x.rows()), std::max<Index>(x.cols() + 1, 3), purpose);
  if (auto moments = regularMoments<T>(x, headway)) return std::move(*moments);
  Index rarest = 0;
  const double fewest = observedCounts<T>(x).minCoeff(&rarest);
  refuse("rank", purpose,
         " needs the correlation matrix, and too many entries are"
         " missing to estimate it: ",
         nameColumn(rarest), " has only ", static_cast<Index>(fewest), ".");
}

template void requireIndependentInCompleteRows(const View<double>&);
template void requireSampleRows(const View<float>&);
template void requireSampleRows(const View<double>&);
template std::optional<EstimatedMoments> regularMoments(const View<float>&, const Headway&);
template std::optional<EstimatedMoments> regularMoments(const View<double>&, const Headway&);
template EstimatedMoments requireRegularMoments(const View<float>&, const char*, const Headway&);
template EstimatedMoments requireRegularMoments(const View<double>&, const char*, const Headway&);

}  // namespace lf

#include "gaussian/inference.h"

#include "linalg/affine.h"
#include "runtime/finite.h"
#include "runtime/parallel.h"
#include "stats/distributions.h"

namespace lf {
namespace {

template <class T>
void forEachPosterior(const Posterior& posterior, const View<T>& x,
                      const std::function<void(Range, const Posterior::Block&)>& use) {
  hasGaps<T>(x);
  forEachBlock(Blocks::ofRows(x.rows(), x.cols()), [&](Range range) {
    const Posterior::Block block = posterior.infer(
        x.middleRows(range.first, range.count).template cast<double>(), range.first);
    const double largest = block.means.lpNorm<Eigen::Infinity>();
    requireNoOverflow(block.logLikelihood.allFinite() && largest < std::numeric_limits<T>::max());
    use(range, block);
  });
}

}  // namespace

template <class T>
Rows<T> factorScores(const GaussianModel& model, const View<T>& x, Scores scores) {
  const Posterior posterior(model, scores);
  if (allFinite<T>(x)) {
    return AffineMap{model.mean, posterior.filters(), Vector::Zero(model.components())}.apply<T>(x);
  }
  Rows<T> means(x.rows(), model.components());
  forEachPosterior<T>(posterior, x, [&](Range range, const Posterior::Block& block) {
    means.middleRows(range.first, range.count) = block.means.cast<T>();
  });
  return means;
}

Matrix posteriorCovariance(const GaussianModel& model, const Matrix& x) {
  const Posterior posterior(model);
  Matrix result = posterior.covariance();
  const auto keep = [&](const Indices&, const double*, const Matrix& own) { result = own; };
  std::ignore = posterior.infer(x.topRows(1), 0, keep);
  return (result + result.transpose()) / 2;
}

template <class T>
Vector logLikelihoods(const GaussianModel& model, const View<T>& x) {
  Vector result(x.rows());
  forEachPosterior<T>(Posterior(model), x, [&](Range range, const Posterior::Block& block) {
    result.segment(range.first, range.count) = block.logLikelihood;
  });
  return result;
}

template <class T>
Rows<T> impute(const GaussianModel& model, Rows<T> x) {
  forEachPosterior<T>(Posterior(model), x, [&](Range range, const Posterior::Block& block) {
    for (Index i = 0; i < range.count; ++i) {
      for (Index j = 0; j < x.cols(); ++j) {
        T& entry = x(range.first + i, j);
        if (!std::isnan(entry)) continue;
        entry = static_cast<T>(model.mean[j] + model.loadings.row(j).dot(block.means.row(i)));
      }
    }
  });
  requireNoOverflow(allFinite<T>(x));
  return x;
}

template <class T>
Outliers<T> outliers(const GaussianModel& model, const std::optional<Training>& training,
                     const View<T>& x) {
  const Index n = x.rows();
  Outliers<T> result{Vector(n), Vector(n), Vector(n), Rows<T>(n, x.cols())};
  forEachPosterior<T>(Posterior(model), x, [&](Range range, const Posterior::Block& block) {
    result.distance.segment(range.first, range.count) = block.squaredDistance.cwiseSqrt();
    result.dof.segment(range.first, range.count) = block.observed;
    result.residuals.middleRows(range.first, range.count) = block.residuals.cast<T>();
  });
  const Vector squares = result.distance.cwiseAbs2();
  if (!training) {
    result.pValue = squares.binaryExpr(result.dof, &chiSquareTail);
    return result;
  }
  // A row's count is the harmonic mean of those of its features.
  const DistanceLaw law(model, *training);
  const Row<double> errors = training->sampleCounts.cwiseInverse().transpose();
  const auto d = static_cast<double>(x.cols());
  const ShiftedF complete = law.forRow(d, d / errors.sum());
  for (Index i = 0; i < n; ++i) {
    const double entries = result.dof[i];
    const auto withGaps = [&] {
      return law.forRow(entries, entries / x.row(i).array().isNaN().select(0, errors).sum());
    };
    result.pValue[i] = entries == 0 ? 1 : (entries == d ? complete : withGaps()).tail(squares[i]);
  }
  return result;
}

template Rows<float> factorScores(const GaussianModel&, const View<float>&, Scores);
template Rows<double> factorScores(const GaussianModel&, const View<double>&, Scores);
template Vector logLikelihoods(const GaussianModel&, const View<float>&);
template Vector logLikelihoods(const GaussianModel&, const View<double>&);
template Rows<float> impute(const GaussianModel&, Rows<float>);
template Rows<double> impute(const GaussianModel&, Rows<double>);
template Outliers<float> outliers(const GaussianModel&, const std::optional<Training>&,
                                  const View<float>&);
template Outliers<double> outliers(const GaussianModel&, const std::optional<Training>&,
                                   const View<double>&);

}  // namespace lf

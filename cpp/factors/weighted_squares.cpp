// All is in units of each correlation's standard error. With G the correlations of their errors, J
// the derivatives of the model's correlations, H = J Jᵀ and U = I − Jᵀ H⁻¹ J, the estimates have
// the covariance H⁻¹ J G Jᵀ H⁻¹. The sum of squares has the mean tr(U G) and variance 2 tr((U G)²).
#include "factors/crosstab.h"
#include "factors/estimators.h"
#include "factors/reporting.h"
#include "linalg/products.h"

namespace lf {
namespace {

/// A pair of items that some row has together.
struct Pair {
  Index i;
  Index j;
  Matrix influence;  ///< As in `Crosstab`, in standard errors.
  double precision;  ///< 1 / the standard error.

  [[nodiscard]] double influenceOf(const Answers& answers, Index row) const {
    return influence(answers.codes(i)[row], answers.codes(j)[row]);
  }
};

std::vector<Pair> pairsOf(const Answers& answers) {
  std::vector<Pair> pairs(answers.cols() * (answers.cols() - 1) / 2);
  auto next = pairs.begin();
  for (Index i = 0; i < answers.cols(); ++i) {
    for (Index j = 0; j < i; ++j) {
      *next = {i, j, Crosstab(answers, i, j).influence(), 0};
      double variance = 0;
      for (Index row = 0; row < answers.rows(); ++row) {
        variance += square(next->influenceOf(answers, row));
      }
      if (!(variance > 0)) continue;
      next->precision = 1 / std::sqrt(variance);
      next->influence *= next->precision;
      ++next;
    }
  }
  pairs.erase(next, pairs.end());
  return pairs;
}

Matrix errorCorrelations(const std::vector<Pair>& pairs, const Answers& answers,
                         const Headway& headway) {
  const Index count = std::ssize(pairs);
  Matrix sums = Matrix::Zero(count, count);
  for (const Range range : Blocks{answers.rows(), 128}) {
    Matrix block(range.count, count);
    for (Index p = 0; p < count; ++p) {
      for (Index i = 0; i < range.count; ++i) {
        block(i, p) = pairs[p].influenceOf(answers, range.first + i);
      }
    }
    addGram<double>(sums, block);
    heartbeat();
    headway.reach(static_cast<double>(range.end()) / static_cast<double>(answers.rows()));
  }
  mirrorLower(sums);
  return sums;
}

double traceOfProduct(const Matrix& a, const Matrix& b) {
  double trace = 0;
  for (Index i = 0; i < a.rows(); ++i) {
    for (Index j = 0; j < a.cols(); ++j) trace += a(i, j) * b(j, i);
  }
  return trace;
}

/// Scales and shifts a statistic to the mean and variance of a chi-square.
double asChiSquare(double statistic, double mean, double halfVariance, double dof) {
  return dof > 0 ? dof + (statistic - mean) * std::sqrt(dof / halfVariance) : statistic;
}

}  // namespace

PatternEstimate fitByWeightedSquares(const PatternTask& task, const Polychoric& polychoric) {
  constexpr Index kMostItems = 100;
  constexpr double kFitShare = 0.3;
  const Answers& answers = polychoric.answers;
  const Index d = answers.cols();
  if (d > kMostItems) {
    refuse("too-large", "With polychoric correlations a pattern can name ", kMostItems,
           " features, and this one names ", d, ".");
  }
  const Matrix& correlation = polychoric.estimate.moments.covariance;
  const double n = polychoric.estimate.moments.count;
  const std::vector<Pair> pairs = pairsOf(answers);
  // The diagonal only sets Ψ, and is fitted exactly unless that is at its bound.
  Matrix weights = Matrix::Identity(d, d);
  for (const Pair& pair : pairs) weights(pair.i, pair.j) = square(pair.precision) / n;
  mirrorLower(weights);
  const Discrepancy squares = [&](const GaussianModel& model) {
    Misfit misfit{0, model.covariance(), Vector::Zero(d)};
    for (Index at = 0; at < d * d; ++at) {
      const double residual = misfit.byCovariance(at) - correlation(at);
      misfit.byCovariance(at) = weights(at) * residual;
      misfit.value += weights(at) * square(residual) / 2;
    }
    return misfit;
  };
  PatternEstimate result{fitPattern(task.pattern, correlation, squares, task.stopping,
                                    std::identity{}, duringStage(task.observer, 0, kFitShare))};
  if (!task.wantsInference) return result;

  const GaussianModel& model = result.fit.model;
  const Matrix fitted = model.covariance();
  const Tangents tangents(task.pattern, model);
  const Index count = std::ssize(pairs);
  Matrix slopes(tangents.u.rows() - d, count);
  double statistic = 0;
  double nullStatistic = 0;
  for (Index p = 0; p < count; ++p) {
    const auto& [i, j, influence, precision] = pairs[p];
    for (Index a = 0; a < slopes.rows(); ++a) {
      slopes(a, p) =
          precision * (tangents.u(a, i) * tangents.v(a, j) + tangents.u(a, j) * tangents.v(a, i));
    }
    statistic += square(precision * (correlation(i, j) - fitted(i, j)));
    nullStatistic += square(precision * correlation(i, j));
  }
  Matrix information = rowProducts<double>(slopes, slopes);
  information /= n;
  Matrix inverse = invertInformation(task.pattern, information);
  inverse /= n;

  const Matrix g =
      errorCorrelations(pairs, answers, afterFit(task.observer, result.fit).stage(kFitShare, 1));
  const Matrix jg = product<double>(slopes, g);
  const Matrix jgj = rowProducts<double>(jg, slopes);
  const Matrix absorbed = product<double>(inverse, jgj);
  result.covariance = product<double>(absorbed, inverse);
  *result.covariance *= n / (n - 1);

  const auto nullDof = static_cast<double>(count);
  const double dof = nullDof - static_cast<double>(slopes.rows());
  const double spread = traceOfProduct(g, g);
  const double leftSpread = spread - 2 * traceOfProduct(inverse, rowProducts<double>(jg, jg)) +
                            traceOfProduct(absorbed, absorbed);
  const double shrink = (n - 1) / n;
  result.indices = descriptiveIndices(model, polychoric.estimate);
  result.indices.dof = dof;
  addTestOfFit(
      result.indices,
      asChiSquare(shrink * statistic, nullDof - traceOfProduct(inverse, jgj), leftSpread, dof),
      asChiSquare(shrink * nullStatistic, nullDof, spread, nullDof), nullDof, n - 1);
  return result;
}

}  // namespace lf

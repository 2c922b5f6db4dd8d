// Every solver works on standardized features, so that units do not matter.
#include "factors/factor_analysis.h"

#include <numbers>

#include "factors/completion.h"
#include "factors/extraction.h"
#include "factors/parallel_analysis.h"
#include "factors/reporting.h"
#include "gaussian/em.h"
#include "gaussian/inference.h"
#include "gaussian/ppca.h"
#include "linalg/products.h"
#include "runtime/finite.h"

namespace lf {
namespace {

Index mostFactors(Index features, double unseenPairs = 0) {
  if (features < 3) {
    refuse("shape",
           "Factor analysis needs at least 3 columns to identify a factor, and"
           " got ",
           features, ".");
  }
  Index most = 1;
  while (degreesOfFreedom(features, most + 1) >= unseenPairs && most + 1 < features) ++most;
  return most;
}

void requireIdentifiable(Index features, const FactorOptions& options) {
  const Index most = mostFactors(features);
  if (options.nComponents.value_or(1) <= most) return;
  refuse("option", "nComponents is ", options.nComponents.value_or(1), ", but ", features,
         " variables identify at most ", most, most == 1 ? " factor." : " factors.");
}

/// Until the number of factors is chosen, the model so far is that of no correlation, at iteration
/// 0. `shares` are those of the rows that have each column.
Headway beforeExtraction(const Observer<FactorModel>& observer, const ColumnSummary& columns,
                         const Vector& shares) {
  const Vector logs = (2 * std::numbers::pi * columns.variance).array().log() + 1;
  FactorModel model{GaussianModel::uncorrelated(columns.mean, Matrix::Zero(columns.mean.size(), 1),
                                                columns.variance)};
  return Headway(
      [&observer, model = std::move(model), objective = -shares.dot(logs) / 2](double fraction) {
        observer({0, objective, fraction}, [&] { return FactorModel(model); });
      });
}

/// One fit: the choice of k, a solver, then the rotation and the report that all solvers share.
class Analysis {
 public:
  /// The solver begins when the share `done` of the work is done.
  Analysis(const ColumnSummary& columns, const FactorOptions& options,
           const Observer<FactorModel>& observer, double done)
      : mean_(columns.mean),
        scale_(columns.variance.cwiseSqrt()),
        options_(options),
        observer_(duringStage(convertSnapshots<GaussianModel>(observer,
                                                              [this](const GaussianModel& model) {
                                                                return FactorModel{
                                                                    model.inUnits(scale_, mean_)};
                                                              }),
                              done, 1)) {}

  template <class Data>
  void chooseCount(const Data& data, const PairCounts* pairs, const Headway& headway) {
    if (pairs) pairs->warnOfUnseenPairs(doubts_);
    if (options_.nComponents) {
      k_ = *options_.nComponents;
      return;
    }
    const ParallelAnalysisOptions wanted{.seed = options_.rotation.seed, .wantsComponents = false};
    const Index suggested = parallelAnalysis(data, wanted, headway).factors.count;
    k_ = std::clamp<Index>(suggested, 1,
                           mostFactors(mean_.size(), pairs ? pairs->unseenPairs() : 0));
    if (suggested > 0) return;
    doubts_.warn("no-factors",
                 "Parallel analysis found no factor: the variables are no more"
                 " correlated than noise. One factor was fitted all the same.");
  }

  [[nodiscard]] Index factors() const { return k_; }

  [[nodiscard]] Fitted<GaussianModel> solve(const EstimatedMoments& estimate) const {
    const Matrix correlation = correlationToFit(estimate);
    if (options_.method == Extraction::kPrincipalAxes) {
      return factorPrincipalAxes(correlation, k_, options_.stopping(kPrincipalAxesStopping),
                                 observer_);
    }
    ExtractionOptions task = extraction(estimate);
    task.logLikelihoodOffset = -scale_.array().log().sum();
    if (options_.method == Extraction::kEm) {
      const PrincipalAxes axes = principalAxes(estimate.moments, {k_, Scaling::kPopulation});
      const EmOptions em = emOptions(task.logLikelihoodOffset);
      Fitted<GaussianModel> fit = fitByEm(correlation, roughStart(axes), em, observer_);
      if (!fit.report.converged) return fit;
      return resumeIfBetter(std::move(fit), correlation,
                            extractFactors(correlation, task).best.model, em, observer_);
    }
    if (options_.method == Extraction::kMinres) task.criterion = Criterion::kMinres;
    task.stopping = options_.stopping(kExtractionStopping);
    return extractFactors(correlation, task, observer_).best;
  }

  [[nodiscard]] GaussianModel roughStart(const PrincipalAxes& axes) const {
    return closedFormPpca(axes, k_, kLeastUniqueness);
  }

  /// The best optima for the estimated correlations.
  [[nodiscard]] std::vector<GaussianModel> starts(const EstimatedMoments& estimate) const {
    Extracted extracted = extractFactors(correlationToFit(estimate), extraction(estimate));
    extracted.rivals.insert(extracted.rivals.begin(), std::move(extracted.best.model));
    return std::move(extracted.rivals);
  }

  /// Full-information maximum likelihood.
  template <class T>
  [[nodiscard]] Fitted<GaussianModel> solve(const View<T>& x,
                                            const std::vector<GaussianModel>& starts) const {
    const auto data = Observations::of<T>(x, mean_, scale_);
    const EmOptions em = emOptions(logJacobian<T>(x, scale_));
    return fitByEm(data, mostPromising(data, starts, em), em, observer_);
  }

  /// `fit` is standardized.
  [[nodiscard]] Fitted<FactorModel> finish(Fitted<GaussianModel> fit, const FitIndices& indices,
                                           const Vector& sampleCounts) const {
    auto& [model, report] = fit;
    addWarnings(report, doubts_);
    warnOfRareColumns(report, sampleCounts);
    warnOfHeywoodCases(report, model);
    FactorModel result{model, indices, sampleCounts};
    const Rotated rotated = rotate(result.summary().standardizedLoadings, options_.rotation);
    addWarnings(report, rotated.report);
    model.loadings = product<double>(model.loadings, rotated.matrix);
    model.factorCorrelation = rotated.factorCorrelation;
    result.distribution = model.inUnits(scale_, mean_);
    return {result, report};
  }

 private:
  [[nodiscard]] EmOptions emOptions(double offset) const {
    return {false, kLeastUniqueness, options_.stopping(kEmStopping), offset};
  }

  [[nodiscard]] ExtractionOptions extraction(const EstimatedMoments& estimate) const {
    return {.factors = k_, .count = estimate.pairedCount(), .seed = options_.rotation.seed};
  }

  [[nodiscard]] Matrix correlationToFit(const EstimatedMoments& estimate) const {
    const PairCounts* pairs = estimate.unevenPairs();
    if (!pairs) return estimate.moments.correlation();
    Completion completion(estimate.moments.correlation(), *pairs);
    while (completion.factors() < k_) completion.addFactor();
    return completion.forFitting();
  }

  Vector mean_;
  Vector scale_;
  const FactorOptions& options_;
  Observer<GaussianModel> observer_;
  Index k_ = 1;
  Report doubts_;
};

/// The share of the work that goes into the unrestricted estimate, when there are gaps.
constexpr double kEstimatingShare = 0.45;

/// The likelihood is full-information, and starts from the fit to the unrestricted covariance.
template <class T>
Fitted<FactorModel> fitWithGaps(const View<T>& x, const EstimatedMoments& estimate,
                                const GapEvidence& gaps, const FactorOptions& options,
                                const Observer<FactorModel>& observer, const Headway& headway) {
  const Moments& moments = estimate.moments;
  const ColumnSummary columns = moments.columns();
  const double counted = options.isLikelihood() ? 0.55 : 0.9;
  Analysis analysis(columns, options, observer, counted);
  analysis.chooseCount(estimate, estimate.unevenPairs(), headway.stage(kEstimatingShare, counted));
  const Fitted<GaussianModel> fit = options.isLikelihood()
                                        ? analysis.solve<T>(x, analysis.starts(estimate))
                                        : analysis.solve(estimate);
  const GaussianModel inUnits = fit.model.inUnits(columns.variance.cwiseSqrt(), columns.mean);
  const double reached = logLikelihoods<T>(inUnits, x).sum() / moments.count;
  const Discrepancies discrepancies{2 * (gaps.logLikelihood - reached), gaps.nullDiscrepancy()};
  return analysis.finish(fit, fitIndices(fit.model, estimate, discrepancies), observedCounts<T>(x));
}

/// EM on the rows themselves needs no d × d matrix. Pairwise correlations, where they are cheap,
/// offer it more starts.
template <class T>
Fitted<FactorModel> fitWithoutCorrelations(const View<T>& x, const FactorOptions& options,
                                           const Observer<FactorModel>& observer,
                                           const Headway& headway) {
  constexpr double kCounted = 0.2;
  const ColumnSummary columns = summarizeObserved<T>(x);
  const auto data = Observations::standardized<T>(x, columns);
  const auto pairwise = pairwiseMoments(data);
  const PairCounts* pairs = pairwise ? pairwise->unevenPairs() : nullptr;
  Analysis analysis(columns, options, observer, options.nComponents ? 0 : kCounted);
  analysis.chooseCount(data, pairs, headway.stage(0, kCounted));
  const Index k = analysis.factors();
  requireRows(columns.count, k + 2, "Factor analysis with this nComponents");
  auto starts = pairwise ? analysis.starts(*pairwise) : std::vector<GaussianModel>{};
  starts.push_back(analysis.roughStart(principalAxes<double>(data.filledSample(2 * k), {k})));
  const Fitted<GaussianModel> fit = analysis.solve<T>(x, starts);
  const FitIndices indices =
      pairwise && pairs ? descriptiveIndices(fit.model, *pairwise) : FitIndices{};
  return analysis.finish(fit, indices, observedCounts<T>(x));
}

Fitted<FactorModel> fitCorrelations(const EstimatedMoments& estimate, const FactorOptions& options,
                                    const Observer<FactorModel>& observer) {
  const ColumnSummary columns = estimate.moments.columns();
  const Vector ones = Vector::Ones(columns.mean.size());
  const double counted = options.nComponents ? 0 : ones.size() <= 100 ? 0.8 : 0.35;
  Analysis analysis(columns, options, observer, counted);
  const Headway headway = observer ? beforeExtraction(observer, columns, ones) : Headway();
  analysis.chooseCount(estimate, nullptr, headway.stage(0, counted));
  const Fitted<GaussianModel> fit = analysis.solve(estimate);
  return analysis.finish(fit, fitIndices(fit.model, estimate, std::nullopt), columns.count * ones);
}

}  // namespace

FactorSummary FactorModel::summary() const {
  const GaussianModel& model = ordinal ? ordinal->responses : distribution;
  const Vector common = model.commonVariance();
  const Vector variances = common + model.noise;
  requireNoOverflow(variances.allFinite());
  const Matrix pattern = variances.cwiseSqrt().cwiseInverse().asDiagonal() * model.loadings;
  const Matrix structure = product<double>(pattern, model.factorCorrelation);
  return {pattern, structure, model.noise.cwiseQuotient(variances), common.cwiseQuotient(variances),
          pattern.cwiseProduct(structure).colwise().mean()};
}

template <class T>
Fitted<FactorModel> fitFactors(const View<T>& x, const FactorOptions& options,
                               const Observer<FactorModel>& observer) {
  requireIdentifiable(x.cols(), options);
  const auto rows = static_cast<double>(x.rows());
  requireRows(rows, 3, "A factor model");
  const Headway headway =
      observer && !options.nComponents
          ? beforeExtraction(observer, summarizeObserved<T>(x), observedCounts<T>(x) / rows)
          : Headway();
  const Headway estimating = headway.stage(0, kEstimatingShare);
  const char* purpose =
      options.method == Extraction::kMinres ? "Minres" : "Principal axis factoring";
  const auto estimate = options.isLikelihood() ? regularMoments<T>(x, estimating)
                                               : requireRegularMoments<T>(x, purpose, estimating);
  if (!estimate) return fitWithoutCorrelations<T>(x, options, observer, headway);
  if (!estimate->gaps) return fitCorrelations(*estimate, options, observer);
  return fitWithGaps<T>(x, *estimate, *estimate->gaps, options, observer, headway);
}

Fitted<FactorModel> fitFactors(const Moments& moments, const FactorOptions& options,
                               const Observer<FactorModel>& observer) {
  const Index d = moments.mean.size();
  requireIdentifiable(d, options);
  requireRows(moments.count, 3, "Factor analysis");
  requireVaryingColumns(moments.columns());
  if (moments.count > static_cast<double>(d)) requireIndependentColumns(moments);
  return fitCorrelations({moments}, options, observer);
}

// The likelihood is not that of the answers, so no index that rests on it holds.
Fitted<FactorModel> fitResponses(const Matrix& x, const FactorOptions& options,
                                 const Observer<FactorModel>& observer) {
  requireIdentifiable(x.cols(), options);
  requireRows(static_cast<double>(x.rows()), 3, "A factor model");
  requireSampleRows<double>(x);
  requireIndependentInCompleteRows<double>(x);
  const Vector ones = Vector::Ones(x.cols());
  const ColumnSummary columns{static_cast<double>(x.rows()), Vector::Zero(x.cols()), ones};
  const Headway headway = observer ? beforeExtraction(observer, columns, ones) : Headway();
  const double estimated = options.nComponents ? 0.4 : 0.03;
  const double counted = options.nComponents ? estimated : 0.95;
  const Polychoric polychoric(x, headway.stage(0, estimated));
  const EstimatedMoments& estimate = polychoric.estimate;
  Analysis analysis(columns, options, observer, counted);
  analysis.chooseCount(polychoric, estimate.unevenPairs(), headway.stage(estimated, counted));
  Fitted<GaussianModel> fit = analysis.solve(estimate);
  addWarnings(fit.report, polychoric.report);
  return analysis.finish(fit, descriptiveIndices(fit.model, estimate), polychoric.answers.counts());
}

template Fitted<FactorModel> fitFactors(const View<float>&, const FactorOptions&,
                                        const Observer<FactorModel>&);
template Fitted<FactorModel> fitFactors(const View<double>&, const FactorOptions&,
                                        const Observer<FactorModel>&);

}  // namespace lf

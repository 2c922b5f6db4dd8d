// Every solver works on standardized features, so that units do not matter.
#include "factors/factor_analysis.h"

#include "factors/correlations.h"
#include "factors/extraction.h"
#include "gaussian/em.h"
#include "gaussian/inference.h"
#include "gaussian/ppca.h"
#include "gaussian/unrestricted.h"
#include "linalg/products.h"
#include "runtime/finite.h"

namespace lf {
namespace {

Index mostFactors(Index features) {
  if (features < 3) {
    throw Error("shape", text("Factor analysis needs at least 3 columns to identify a factor, and"
                              " got ",
                              features, "."));
  }
  Index most = 1;
  while (degreesOfFreedom(features, most + 1) >= 0 && most + 1 < features) ++most;
  return most;
}

void requireIdentifiable(Index features, const FactorOptions& options) {
  const Index most = mostFactors(features);
  if (options.nComponents.value_or(1) <= most) return;
  throw Error("option",
              text("nComponents is ", options.nComponents.value_or(1), ", but ", features,
                   " variables identify at most ", most, most == 1 ? " factor." : " factors."));
}

/// One fit: the choice of k, a solver, then the rotation and the report that all solvers share.
class Analysis {
 public:
  template <class Data>
  Analysis(const Data& data, const ColumnSummary& columns, const FactorOptions& options,
           const Observer<FactorModel>& observer)
      : mean_(columns.mean),
        scale_(columns.variance.cwiseSqrt()),
        options_(options),
        observer_(convertSnapshots<GaussianModel>(observer,
                                                  [this](const GaussianModel& model) {
                                                    return FactorModel{
                                                        model.inUnits(scale_, mean_)};
                                                  })),
        suggested_(options.nComponents
                       ? *options.nComponents
                       : parallelAnalysis(data, {.seed = options.rotation.seed}).factors.count) {}

  [[nodiscard]] Index factors() const {
    return std::clamp<Index>(suggested_, 1, mostFactors(mean_.size()));
  }

  [[nodiscard]] Fitted<GaussianModel> solve(const Moments& moments) const {
    const Matrix correlation = moments.correlation();
    const double offset = -scale_.array().log().sum();
    switch (options_.method) {
      case Extraction::kMinres:
        return extractByMinres(correlation, factors(), stopping(kExtractionStopping), observer_);
      case Extraction::kEm: {
        const PrincipalAxes axes = principalAxes(moments, {factors(), Scaling::kPopulation});
        return runEm(correlation, roughStart(axes), offset);
      }
      default:
        return extractByLikelihood(correlation, factors(), stopping(kExtractionStopping), offset,
                                   observer_);
    }
  }

  [[nodiscard]] GaussianModel roughStart(const PrincipalAxes& axes) const {
    return closedFormPpca(axes, factors(), kLeastUniqueness);
  }

  template <class Data>
  [[nodiscard]] Fitted<GaussianModel> runEm(const Data& data, const GaussianModel& start,
                                            double offset) const {
    return fitByEm(data, start, {false, kLeastUniqueness, stopping(kEmStopping), offset},
                   observer_);
  }

  /// `fit` is standardized.
  [[nodiscard]] Fitted<FactorModel> finish(Fitted<GaussianModel> fit,
                                           const FitIndices& indices) const {
    auto& [model, report] = fit;
    warnOfDoubts(report, model);
    FactorModel result{model, indices};
    const Rotated rotated = rotate(result.summary().standardizedLoadings, options_.rotation);
    for (const Warning& warning : rotated.report.warnings) report.warnings.push_back(warning);
    model.loadings = product<double>(model.loadings, rotated.matrix);
    model.factorCorrelation = rotated.factorCorrelation;
    result.distribution = model.inUnits(scale_, mean_);
    return {result, report};
  }

 private:
  [[nodiscard]] Stopping stopping(const Stopping& defaults) const {
    return {options_.maxIterations.value_or(defaults.maxIterations),
            options_.tolerance.value_or(defaults.tolerance)};
  }

  void warnOfDoubts(Report& report, const GaussianModel& model) const {
    if (suggested_ == 0) {
      report.warn("no-factors",
                  "Parallel analysis found no factor: the variables are no more"
                  " correlated than noise. One factor was fitted all the same.");
    }
    Indices bounded;
    for (Index j = 0; j < model.features(); ++j) {
      if (model.noise[j] <= kLeastUniqueness * 1.05) bounded.push_back(j);
    }
    if (bounded.empty()) return;
    report.warn("heywood", text("Heywood case: the uniqueness of ", nameColumns(bounded),
                                " fell to its lower bound, ", kLeastUniqueness,
                                ". There may be too many factors, too few rows, or a variable that"
                                " nearly repeats another."));
  }

  Vector mean_;
  Vector scale_;
  FactorOptions options_;
  Observer<GaussianModel> observer_;
  Index suggested_;
};

template <class T>
Observations standardizedRows(const View<T>& x, const ColumnSummary& columns) {
  return Observations::of<T>(x, columns.mean, columns.variance.cwiseSqrt());
}

/// The likelihood is full-information, and starts from the fit to the unrestricted covariance.
template <class T>
Fitted<FactorModel> fitWithGaps(const View<T>& x, const EstimatedMoments& estimate,
                                const GapEvidence& gaps, const FactorOptions& options,
                                const Observer<FactorModel>& observer) {
  const Moments& moments = estimate.moments;
  const ColumnSummary columns = moments.columns();
  const Analysis analysis(estimate.withPairedCount(), columns, options, observer);
  const Matrix correlation = moments.correlation();
  const Vector scale = columns.variance.cwiseSqrt();
  const Fitted<GaussianModel> fit =
      options.method == Extraction::kMinres
          ? analysis.solve(moments)
          : analysis.runEm(
                standardizedRows<T>(x, columns),
                extractByLikelihood(correlation, analysis.factors(), kExtractionStopping).model,
                logJacobian<T>(x, scale));
  const double reached = logLikelihoods<T>(fit.model.inUnits(scale, columns.mean), x).sum();
  const Discrepancies discrepancies{2 * (gaps.logLikelihood - reached / moments.count),
                                    gaps.nullDiscrepancy()};
  return analysis.finish(fit, fitIndices(fit.model, correlation, moments.count, discrepancies));
}

/// EM on the rows themselves needs no d × d matrix.
template <class T>
Fitted<FactorModel> fitWithoutCorrelations(const View<T>& x, const FactorOptions& options,
                                           const Observer<FactorModel>& observer) {
  const ColumnSummary columns = summarizeObserved<T>(x);
  const Observations data = standardizedRows<T>(x, columns);
  const Analysis analysis(data, columns, options, observer);
  const Index k = analysis.factors();
  requireRows(columns.count, k + 2, "Factor analysis with this nComponents");
  const GaussianModel start =
      analysis.roughStart(principalAxes<double>(data.filledSample(2 * k), {k}));
  const double offset = logJacobian<T>(x, columns.variance.cwiseSqrt());
  return analysis.finish(analysis.runEm(data, start, offset), {});
}

Fitted<FactorModel> fitCorrelations(const Moments& moments, const FactorOptions& options,
                                    const Observer<FactorModel>& observer) {
  const Analysis analysis(moments, moments.columns(), options, observer);
  const Fitted<GaussianModel> fit = analysis.solve(moments);
  return analysis.finish(fit,
                         fitIndices(fit.model, moments.correlation(), moments.count, std::nullopt));
}

}  // namespace

FactorSummary FactorModel::summary() const {
  const Vector common = distribution.commonVariance();
  const Vector variances = common + distribution.noise;
  requireNoOverflow(variances.allFinite());
  const Matrix pattern = variances.cwiseSqrt().cwiseInverse().asDiagonal() * distribution.loadings;
  const Matrix structure = product<double>(pattern, distribution.factorCorrelation);
  return {pattern, structure, distribution.noise.cwiseQuotient(variances),
          common.cwiseQuotient(variances), pattern.cwiseProduct(structure).colwise().mean()};
}

template <class T>
Fitted<FactorModel> fitFactors(const View<T>& x, const FactorOptions& options,
                               const Observer<FactorModel>& observer) {
  requireIdentifiable(x.cols(), options);
  const auto estimate = options.method == Extraction::kMinres
                            ? requireRegularMoments<T>(x, "Minres")
                            : regularMoments<T>(x);
  if (!estimate) return fitWithoutCorrelations<T>(x, options, observer);
  if (estimate->gaps) return fitWithGaps<T>(x, *estimate, *estimate->gaps, options, observer);
  return fitCorrelations(estimate->moments, options, observer);
}

Fitted<FactorModel> fitFactors(const Moments& moments, const FactorOptions& options,
                               const Observer<FactorModel>& observer) {
  const Index d = moments.mean.size();
  requireIdentifiable(d, options);
  requireRows(moments.count, 3, "Factor analysis");
  requireVaryingColumns(moments.columns());
  if (moments.count > static_cast<double>(d)) requireIndependentColumns(moments);
  return fitCorrelations(moments, options, observer);
}

template <class T>
ParallelAnalysis parallelAnalysis(const View<T>& x, const ParallelAnalysisOptions& options) {
  requireRows(static_cast<double>(x.rows()), 3, "parallelAnalysis");
  requireSampleRows<T>(x);
  const bool gaps = hasGaps<T>(x);
  if (!gaps && x.rows() > x.cols()) return parallelAnalysis(momentsOf<T>(x), options);
  const ColumnSummary columns = summarizeObserved<T>(x);
  requireVaryingColumns(columns);
  if (const auto estimate = unrestrictedMoments<T>(x, columns)) {
    return parallelAnalysis(estimate->withPairedCount(), options);
  }
  return parallelAnalysis(standardizedRows<T>(x, columns), options);
}

template Fitted<FactorModel> fitFactors(const View<float>&, const FactorOptions&,
                                        const Observer<FactorModel>&);
template Fitted<FactorModel> fitFactors(const View<double>&, const FactorOptions&,
                                        const Observer<FactorModel>&);
template ParallelAnalysis parallelAnalysis(const View<float>&, const ParallelAnalysisOptions&);
template ParallelAnalysis parallelAnalysis(const View<double>&, const ParallelAnalysisOptions&);

}  // namespace lf

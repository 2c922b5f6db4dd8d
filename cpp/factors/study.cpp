#include "factors/study.h"

#include "factors/bootstrap.h"
#include "factors/confirmatory.h"
#include "factors/reporting.h"

namespace lf {
namespace {

/// From a model of the responses.
FactorModel modelOfAnswers(FactorModel model, const Items& items) {
  const FactorSummary summary = model.summary();
  const OrdinalModel& ordinal = model.ordinal.emplace(
      OrdinalModel{{model.distribution.mean, summary.standardizedLoadings, summary.uniquenesses,
                    model.distribution.factorCorrelation},
                   items});
  model.distribution = ordinal.linearized();
  if (model.errors) model.errors->loadings = ordinal.slopes().asDiagonal() * model.errors->loadings;
  return model;
}

Fitted<FactorModel> fitOnce(const Matrix& x, const FactorOptions& options,
                            const Observer<FactorModel>& observer, bool wantsInference) {
  if (options.isConfirmatory()) return confirmFactors(x, options, observer, wantsInference);
  if (options.correlation == Correlation::kPolychoric) return fitResponses(x, options, observer);
  return fitFactors<double>(x, options, observer);
}

/// Uneven gaps, and rows too few for a correlation matrix, need all that the first fit did.
bool canRefitWarm(const Matrix& x, const FactorModel& model, const FactorOptions& options) {
  if (options.isConfirmatory() || !model.fitIndices.dof) return false;
  const View<double> rows = x;
  const Index d = x.cols();
  return PairCounts(Observations::of<double>(rows, Vector::Zero(d), Vector::Ones(d))).areEven();
}

void addIntervals(Fitted<FactorModel>& fit, const Matrix& x, FactorOptions options,
                  const Headway& headway) {
  options.nComponents = fit.model.distribution.components();
  const Refit fromScratch = [&](const Indices& rows) {
    return fitOnce(rowsAt(x, rows), options, {}, false).model.summary().standardizedLoadings;
  };
  const Refit refit =
      canRefitWarm(x, fit.model, options) ? warmRefit(x, fit.model, options) : fromScratch;
  fit.model.loadingIntervals = bootstrapLoadings(fit.model.summary().standardizedLoadings, x.rows(),
                                                 options, refit, fit.report, headway);
}

}  // namespace

Fitted<FactorModel> studyFactors(const Matrix& x, const FactorOptions& options,
                                 const Observer<FactorModel>& observer) {
  // The first fit takes about as long as ten refits.
  const double firstShare = 10 / (10 + static_cast<double>(options.resamples));
  const Items items =
      options.correlation == Correlation::kPolychoric ? Answers(x).items() : Items();
  const auto finished = [&](const FactorModel& model) {
    return items.empty() ? model : modelOfAnswers(model, items);
  };
  const Observer<FactorModel> converting = convertSnapshots<FactorModel>(observer, finished);
  Fitted<FactorModel> fit = fitOnce(x, options, duringStage(converting, 0, firstShare), true);
  const Vector counts = observedCounts<double>(x);
  if (options.isConfirmatory()) warnOfRareColumns(fit.report, counts);
  fit.model.sampleCounts = counts;
  if (options.resamples > 0) {
    addIntervals(fit, x, options, afterFit(converting, fit).stage(firstShare, 1));
  }
  fit.model = finished(fit.model);
  return fit;
}

}  // namespace lf

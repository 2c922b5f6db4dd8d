// What the stages of a factor analysis tell its report and its observer.
#pragma once

#include "gaussian/gaussian_model.h"
#include "runtime/headway.h"
#include "runtime/report.h"

namespace lf {

void addWarnings(Report& report, const Report& other);

/// Names the features of a standardized model whose uniqueness is at its bound.
void warnOfHeywoodCases(Report& report, const GaussianModel& model);

/// For work that follows a fit, during which the model and its iteration stay as they are.
template <class Model>
Headway afterFit(const Observer<Model>& observer, const Fitted<Model>& fit) {
  if (!observer) return {};
  return Headway([&observer, &fit](double fraction) {
    const std::vector<double>& trace = fit.report.trace;
    observer({fit.report.iterations(), trace.empty() ? 0 : trace.back(), fraction},
             [&] { return fit.model; });
  });
}

}  // namespace lf

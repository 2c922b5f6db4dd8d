#include "factors/reporting.h"

#include "factors/profile.h"

namespace lf {

void addWarnings(Report& report, const Report& other) {
  for (const Warning& warning : other.warnings) report.warnings.push_back(warning);
}

void warnOfHeywoodCases(Report& report, const GaussianModel& model) {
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

}  // namespace lf

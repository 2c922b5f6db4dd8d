#pragma once

#include "bindings/request.h"
#include "stats/nearest_correlation.h"

namespace lf::js {

template <>
struct Shape<Moments> {
  static void fields(auto& it, const auto& visit) {
    visit("count", it.count);
    visit("mean", it.mean);
    visit("covariance", it.covariance);
    visit("precision", it.precision);
  }
};

/// The moments of many rows, with no copy of them all. Gives nothing where the rows themselves
/// serve better: if they are few or wide, or hold gaps or anything else to be looked into.
std::optional<Moments> momentsInBatches(const Request& request);

/// Calls use(moments) or use(view of the rows). Its result has a report, which comes to say if the
/// moments were smoothed.
template <class Use>
val withMomentsOrData(const Request& request, const Use& use, bool needsRows = false) {
  std::optional<Moments> moments;
  std::optional<Warning> smoothing;
  if (request.has("moments")) {
    smoothing = smoothCovariance(moments.emplace(request.get<Moments>("moments")));
  } else if (!needsRows) {
    moments = momentsInBatches(request);
  }
  if (moments) {
    auto result = use(*moments);
    if (smoothing) result.report.warnings.insert(result.report.warnings.begin(), *smoothing);
    return write(result);
  }
  return request.withData([&](const auto& x) { return use(View<ScalarOf<decltype(x)>>(x)); });
}

}  // namespace lf::js

#pragma once

#include "bindings/request.h"
#include "numerics/moments.h"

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

/// Calls use(moments) or use(view of the rows), whichever the request holds.
template <class Use>
val withMomentsOrData(const Request& request, const Use& use) {
  if (!request.has("moments")) {
    return request.withData([&](const auto& x) { return use(View<ScalarOf<decltype(x)>>(x)); });
  }
  const auto moments = request.get<Moments>("moments");
  requireCovariance(moments);
  return write(use(moments));
}

}  // namespace lf::js

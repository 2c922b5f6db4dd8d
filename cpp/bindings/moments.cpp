#include "bindings/moments.h"

#include "bindings/batches.h"
#include "pca/routes.h"

namespace lf::js {
namespace {

template <class T>
Moments mergeBatches(const Request& request, const Blocks& batches) {
  const double decay = request.get("decay", 1.0);
  Moments total;
  forEachBatch<T>(request, batches, [&](const Rows<T>& x, Index) {
    total.count *= std::pow(decay, x.rows());
    total = merge(total, momentsOf<T>(x, decay));
  });
  return total;
}

val momentsOfRows(const Request& request) {
  if (const auto moments = momentsInBatches(request)) return write(*moments);
  return request.withData([&](const auto& x) {
    return momentsOf<ScalarOf<decltype(x)>>(x, request.get<double>("decay"));
  });
}

val mergeMoments(const Request& request) {
  return write(merge(request.get<Moments>("earlier"), request.get<Moments>("later")));
}

EMSCRIPTEN_BINDINGS(moments) {
  expose<momentsOfRows>("momentsOfRows");
  expose<mergeMoments>("mergeMoments");
}

}  // namespace

std::optional<Moments> momentsInBatches(const Request& request) {
  const auto cols = Request(request["x"]).get<Index>("cols");
  const Blocks batches = batchesOf(request, cols);
  const auto count = request.get<std::optional<Index>>("nComponents");
  if (batches.count() < 2 || !needsOnlyMoments(batches.total, cols, count)) {
    return std::nullopt;
  }
  try {
    return request.get<bool>("single") ? mergeBatches<float>(request, batches)
                                       : mergeBatches<double>(request, batches);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace lf::js

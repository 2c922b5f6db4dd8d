// For every model's `alignTo`.
#include "linalg/matching.h"
#include "bindings/request.h"

namespace lf::js {

template <>
struct Shape<Arrangement> {
  static void fields(auto& it, const auto& visit) {
    visit("order", it.order);
    visit("signs", it.signs);
  }
};

namespace {

val matchComponents(const Request& request) {
  return write(matchColumns(request.get<Matrix>("loadings"), request.get<Matrix>("reference"),
                            request.get<bool>("signsAreFree")));
}

EMSCRIPTEN_BINDINGS(matching) { expose<matchComponents>("matchComponents"); }

}  // namespace
}  // namespace lf::js

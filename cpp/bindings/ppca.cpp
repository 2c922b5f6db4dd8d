#include "bindings/gaussian.h"
#include "bindings/moments.h"

namespace lf::js {

template <>
struct Choices<PpcaMethod> {
  static constexpr auto kOption = "method";
  static constexpr std::array kNames{"auto", "em"};
};

template <>
struct Shape<PpcaOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("nComponents", it.nComponents);
    visit("method", it.method);
    visit("scale", it.scale);
    visit("maxIterations", it.stopping.maxIterations);
    visit("tolerance", it.stopping.tolerance);
    visit("seed", it.seed);
  }
};

namespace {

val ppcaFit(const Request& request) {
  return withMomentsOrData(request, [&](const auto& data) {
    return fitPpca(data, request.options<PpcaOptions>(), request.observer<Ppca>());
  });
}

EMSCRIPTEN_BINDINGS(ppca) { expose<ppcaFit>("ppcaFit"); }

}  // namespace
}  // namespace lf::js

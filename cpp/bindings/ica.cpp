#include "ica/ica.h"

#include "bindings/batches.h"
#include "bindings/ica.h"

namespace lf::js {

template <>
struct Choices<IcaAlgorithm> {
  static constexpr auto kOption = "algorithm";
  static constexpr std::array kNames{"auto", "fastica", "picard", "infomax"};
};

template <>
struct Choices<Contrast> {
  static constexpr auto kOption = "contrast";
  static constexpr std::array kNames{"logcosh", "exp", "kurtosis"};
};

template <>
struct Shape<IcaOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("nComponents", it.nComponents);
    visit("algorithm", it.algorithm);
    visit("deflation", it.deflation);
    visit("contrast", it.contrast);
    visit("initialLoadings", it.initialLoadings);
    visit("maxIterations", it.maxIterations);
    visit("tolerance", it.tolerance);
    visit("seed", it.seed);
  }
};

namespace {

val icaFit(const Request& request) {
  return request.withData([&](auto x) {
    const auto readAgain = [&] { return request.get<decltype(x)>("x"); };
    return fitIca<ScalarOf<decltype(x)>>(std::move(x), readAgain, request.options<IcaOptions>(),
                                         request.observer<Ica>());
  });
}

val icaFromParameters(const Request& request) {
  const auto given = request.get<Ica>("model");
  return write(Ica::fromLoadings(given.mean, given.loadings));
}

val icaTransform(const Request& request) {
  return applyMap(request, request.get<Ica>("model").encoder());
}

val icaRemove(const Request& request) {
  const auto model = request.get<Ica>("model");
  const auto indices = request.get<Indices>("indices");
  return mapRows(request, model.mean.size(),
                 [&](auto& x) { return model.remove(std::move(x), indices); });
}

val icaCorrelate(const Request& request) {
  return request.withData([&](const auto& x) {
    return request.get<Ica>("model").correlate<ScalarOf<decltype(x)>>(
        x, request.get<Vector>("reference"));
  });
}

val amari(const Request& request) {
  return write(amariDistance(request.get<Matrix>("unmixing"), request.get<Matrix>("mixing")));
}

EMSCRIPTEN_BINDINGS(ica) {
  expose<icaFit>("icaFit");
  expose<icaFromParameters>("icaFromParameters");
  expose<icaTransform>("icaTransform");
  expose<icaRemove>("icaRemove");
  expose<icaCorrelate>("icaCorrelate");
  expose<amari>("amariDistance");
}

}  // namespace
}  // namespace lf::js

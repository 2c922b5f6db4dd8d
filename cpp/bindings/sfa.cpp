#include "sfa/sfa.h"
#include "bindings/batches.h"

namespace lf::js {

template <>
struct Shape<SfaOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("nComponents", it.nComponents);
    visit("degree", it.degree);
    visit("lags", it.lags);
    visit("sequenceLengths", it.sequenceLengths);
  }
};

template <>
struct Shape<Sfa> {
  static void fields(auto& it, const auto& visit) {
    visit("degree", it.expansion.degree);
    visit("lags", it.expansion.lags);
    visit("inputMean", it.expansion.centre);
    visit("inputScale", it.expansion.scale);
    visit("mean", it.mean);
    visit("loadings", it.loadings);
    visit("filters", it.filters);
    visit("slowness", it.slowness);
  }
};

namespace {

val sfaFit(const Request& request) {
  return request.withData([&](const auto& x) {
    return fitSfa<ScalarOf<decltype(x)>>(x, request.options<SfaOptions>());
  });
}

/// Rows go in batches, unless one depends on another.
template <class Map>
val mapSequences(const Request& request, const Sfa& model, const Indices& lengths, const Map& map) {
  const bool rowByRow = model.expansion.lags == 0 && lengths.empty();
  return rowByRow ? mapRows(request, model.mean.size(), map) : request.withData(map);
}

val sfaTransform(const Request& request) {
  const auto model = request.get<Sfa>("model");
  const auto lengths = request.get<Indices>("sequenceLengths");
  const auto transform = [&](const auto& x) {
    return model.transform<ScalarOf<decltype(x)>>(x, lengths);
  };
  return mapSequences(request, model, lengths, transform);
}

val sfaRemove(const Request& request) {
  const auto model = request.get<Sfa>("model");
  const auto lengths = request.get<Indices>("sequenceLengths");
  const auto indices = request.get<Indices>("indices");
  return mapSequences(request, model, lengths, [&](auto&& x) {
    return model.remove<ScalarOf<decltype(x)>>(std::forward<decltype(x)>(x), lengths, indices);
  });
}

EMSCRIPTEN_BINDINGS(sfa) {
  expose<sfaFit>("sfaFit");
  expose<sfaTransform>("sfaTransform");
  expose<sfaRemove>("sfaRemove");
}

}  // namespace
}  // namespace lf::js

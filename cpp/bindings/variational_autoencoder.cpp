#include "autoencoders/variational_autoencoder.h"
#include "bindings/batches.h"
#include "bindings/training.h"

namespace lf::js {

template <>
struct Choices<VariationalStart> {
  static constexpr auto kOption = "start";
  static constexpr std::array kNames{"ppca", "random"};
};

template <>
struct Shape<VariationalOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("nComponents", it.nComponents);
    visit("hiddenUnits", it.hiddenUnits);
    visit("scale", it.scale);
    visit("start", it.start);
    visit("heldOut", it.heldOut);
    Shape<TrainingOptions>::fields(it.training, visit);
  }
};

template <>
struct Shape<Perceptron<double>> {
  template <class Network>
  static void fields(Network& it, const auto& visit) {
    // A linear network is written without its empty layer.
    if (!std::is_const_v<Network> || it.units() > 0) visit("hidden", it.hidden);
    visit("output", it.output);
  }
};

template <>
struct Shape<VariationalAutoencoder> {
  static void fields(auto& it, const auto& visit) {
    visit("loadings", it.loadings);
    visit("mean", it.mean);
    visit("scale", it.scale);
    visit("noiseVariance", it.noiseVariance);
    visit("encoder", it.encoder);
    visit("decoder", it.decoder);
  }
};

namespace {

using Model = VariationalAutoencoder;

/// Calls map(model, rows) for each batch.
template <class Map>
val mapWithModel(const Request& request, const Map& map) {
  const auto model = request.get<Model>("model");
  return mapRows(request, model.mean.size(), [&](const auto& x) { return map(model, x); });
}

val variationalFit(const Request& request) {
  return request.withData([&](auto x) {
    return fitVariationalAutoencoder(std::move(x), request.options<VariationalOptions>(),
                                     request.observer<Model>());
  });
}

val posteriorMoment(const Request& request, Model::Moment moment) {
  return mapWithModel(request, [&]<class T>(const Model& model, const Rows<T>& x) {
    return model.encode<T>(x, moment);
  });
}

val variationalTransform(const Request& request) {
  return posteriorMoment(request, Model::Moment::kMean);
}

val variationalDeviations(const Request& request) {
  return posteriorMoment(request, Model::Moment::kDeviation);
}

val variationalDecode(const Request& request) {
  return mapWithModel(
      request, []<class T>(const Model& model, const Rows<T>& h) { return model.decode<T>(h); });
}

val variationalScoreSamples(const Request& request) {
  return mapWithModel(
      request, []<class T>(const Model& model, const Rows<T>& x) { return model.bounds<T>(x); });
}

val variationalScore(const Request& request) {
  Vector scores;
  read(variationalScoreSamples(request), scores);
  requireRows(static_cast<double>(scores.size()), 1, "score");
  return write(scores.mean());
}

val variationalSample(const Request& request) {
  return write(request.get<Model>("model").sample(request.get<Index>("count"),
                                                  request.get("seed", kDefaultSeed)));
}

EMSCRIPTEN_BINDINGS(variational_autoencoder) {
  expose<variationalFit>("variationalFit");
  expose<variationalTransform>("variationalTransform");
  expose<variationalDeviations>("variationalDeviations");
  expose<variationalDecode>("variationalDecode");
  expose<variationalScoreSamples>("variationalScoreSamples");
  expose<variationalScore>("variationalScore");
  expose<variationalSample>("variationalSample");
}

}  // namespace
}  // namespace lf::js

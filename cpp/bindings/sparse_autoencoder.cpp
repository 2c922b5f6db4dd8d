#include "autoencoders/sparse_autoencoder.h"
#include "bindings/codes.h"
#include "bindings/training.h"

namespace lf::js {

template <>
struct Shape<SparseAutoencoderOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("nComponents", it.nComponents);
    visit("nonzeros", it.nonzeros);
    visit("nonnegative", it.nonnegative);
    Shape<TrainingOptions>::fields(it.training, visit);
  }
};

template <>
struct Shape<SparseAutoencoder> {
  static void fields(auto& it, const auto& visit) {
    visit("loadings", it.loadings);
    visit("mean", it.mean);
    visit("encoder", it.encoder);
    visit("encoderBias", it.encoderBias);
    visit("nonzeros", it.rule.nonzeros);
    visit("nonnegative", it.rule.nonnegative);
  }
};

namespace {

val sparseAutoencoderFit(const Request& request) {
  return request.withData([&](auto x) {
    return fitSparseAutoencoder(std::move(x), request.options<SparseAutoencoderOptions>(),
                                request.observer<SparseAutoencoder>());
  });
}

val sparseAutoencoderTransform(const Request& request) {
  const auto model = request.get<SparseAutoencoder>("model");
  return request.withData([&]<class T>(const Rows<T>& x) { return model.encode<T>(x); });
}

val sparseAutoencoderObjective(const Request& request) {
  const auto model = request.get<SparseAutoencoder>("model");
  return request.withData([&]<class T>(const Rows<T>& x) { return model.objective<T>(x); });
}

EMSCRIPTEN_BINDINGS(sparse_autoencoder) {
  expose<sparseAutoencoderFit>("sparseAutoencoderFit");
  expose<sparseAutoencoderTransform>("sparseAutoencoderTransform");
  expose<sparseAutoencoderObjective>("sparseAutoencoderObjective");
}

}  // namespace
}  // namespace lf::js

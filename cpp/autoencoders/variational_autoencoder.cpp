#include "autoencoders/variational_autoencoder.h"

#include "autoencoders/variational_network.h"
#include "linalg/centring.h"
#include "linalg/decompositions.h"
#include "runtime/finite.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

Blocks blocksFor(Index rows, const VariationalAutoencoder& model) {
  return Blocks::ofRows(rows, std::max(model.encoder.output.rows(), model.decoder.output.rows()));
}

/// The same draws of ε, once for each of `rows`. Their mean is exactly 0 and their covariance
/// exactly I, so they average any quadratic without error.
Matrix matchedDraws(Index rows, Index k, Index pairs) {
  Random random(kDefaultSeed);
  const Matrix axes = randomOrthonormalRows(k, pairs, random);
  Matrix draws(rows * 2 * pairs, k);
  for (Index at = 0; at < draws.rows(); ++at) {
    const double length = (at % 2 == 0 ? 1 : -1) * std::sqrt(pairs);
    for (Index c = 0; c < k; ++c) draws(at, c) = length * axes(c, at / 2 % pairs);
  }
  return draws;
}

}  // namespace

template <class T>
Rows<T> VariationalAutoencoder::encode(const View<T>& x, Moment moment) const {
  requireComplete<T>(x);
  const Index k = decoder.inputs();
  const Centring<T> centring(mean, scale.cwiseInverse());
  const Perceptron<T> network = encoder.cast<T>();
  Rows<T> h(x.rows(), k);
  forEachBlock(blocksFor(x.rows(), *this), [&](Range range) {
    const Rows<T> y =
        network.forward(centring.template of<T>(x.middleRows(range.first, range.count))).y;
    for (Index i = 0; i < range.count; ++i) {
      for (Index c = 0; c < k; ++c) {
        h(range.first + i, c) =
            moment == Moment::kMean ? y(i, c) : static_cast<T>(posteriorDeviation(y(i, k + c)));
      }
    }
  });
  requireNoOverflow(allFinite<T>(h));
  return h;
}

template <class T>
Rows<T> VariationalAutoencoder::decode(const View<T>& h) const {
  requireComplete<T>(h);
  const Perceptron<T> network = decoder.cast<T>();
  Rows<T> x(h.rows(), mean.size());
  forEachBlock(blocksFor(h.rows(), *this), [&](Range range) {
    const Rows<T> y = network.forward(h.middleRows(range.first, range.count)).y;
    for (Index i = 0; i < range.count; ++i) {
      for (Index j = 0; j < y.cols(); ++j)
        x(range.first + i, j) = static_cast<T>(mean[j] + scale[j] * y(i, j));
    }
  });
  requireNoOverflow(allFinite<T>(x));
  return x;
}

template <class T>
Vector VariationalAutoencoder::bounds(const View<T>& x) const {
  requireComplete<T>(x);
  const Index k = decoder.inputs();
  const Index pairs = decoder.units() == 0 ? k : std::max<Index>(k, 16);
  const Blocks blocks{x.rows(), std::max<Index>(256 / pairs, 1)};
  const Rows<T> draws = matchedDraws(blocks.size, k, pairs).cast<T>();
  const Centring<T> centring(mean, scale.cwiseInverse());
  const VariationalNetwork<T> network{
      encoder.cast<T>(), decoder.cast<T>(),
      Rows<T>::Constant(1, 1, static_cast<T>(std::log(noiseVariance) / 2))};
  double logVolume = 0;
  for (const double side : scale) logVolume += std::log(side);

  Vector result(x.rows());
  forEachBlock(blocks, [&](Range range) {
    const Vector losses =
        network.losses(centring.template of<T>(x.middleRows(range.first, range.count)),
                       draws.middleRows(0, range.count * 2 * pairs));
    for (Index i = 0; i < range.count; ++i) result[range.first + i] = -losses[i] - logVolume;
  });
  requireNoOverflow(std::isfinite(result.sum()));
  return result;
}

Matrix VariationalAutoencoder::sample(Index count, Seed seed) const {
  const Index k = decoder.inputs();
  const double deviation = std::sqrt(noiseVariance);
  // One draw per row, so that a longer sample begins with the shorter one.
  const Matrix draws = Random(seed).normals(count, k + mean.size());
  Matrix x = decode<double>(draws.middleCols(0, k));
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j < x.cols(); ++j) x(i, j) += deviation * scale[j] * draws(i, k + j);
  }
  requireNoOverflow(allFinite<double>(x));
  return x;
}

template Rows<float> VariationalAutoencoder::encode(const View<float>&, Moment) const;
template Rows<double> VariationalAutoencoder::encode(const View<double>&, Moment) const;
template Rows<float> VariationalAutoencoder::decode(const View<float>&) const;
template Rows<double> VariationalAutoencoder::decode(const View<double>&) const;
template Vector VariationalAutoencoder::bounds(const View<float>&) const;
template Vector VariationalAutoencoder::bounds(const View<double>&) const;

}  // namespace lf

#include "audio/bin.h"

#include "audio/complexes.h"

namespace lf {
namespace {

using simd::Floats;
using simd::load;
using simd::madd;

struct WeightedSums {
  Floats weight{};
  Floats first{};
  Floats second{};
  Complexes cross;

  void add(Floats by, Floats firstPower, Floats secondPower, const Complexes& product) {
    weight += by;
    first = madd(by, firstPower, first);
    second = madd(by, secondPower, second);
    cross = {madd(by, product.real, cross.real), madd(by, product.imag, cross.imag)};
  }

  /// Noise correlates the outputs even when W is right, so its part of that is taken off, as far as
  /// the sums have room for it.
  [[nodiscard]] PairCovariance covariance(const PairCovariance& ridge, const PairCovariance& noise,
                                          double noiseShare) const {
    const double total = simd::sum(weight);
    PairCovariance sums{
        simd::sum(first) + total * ridge.first, simd::sum(second) + total * ridge.second,
        Complex(simd::sum(cross.real), simd::sum(cross.imag)) + total * ridge.cross};
    sums.cross -= noiseShare * std::min(total, 0.8 * sums.multiplesOf(noise)) * noise.cross;
    return sums;
  }
};

}  // namespace

Bin::Bin(Index channels, Index frames)
    : w_(Demixing::Identity(channels, channels)),
      outputs_(Rows<float>::Zero(2 * channels, frames)) {}

void Bin::setFrame(Index frame, const std::complex<float>* x, Index stride) {
  for (Index k = 0; k < w_.rows(); ++k) {
    Complex y;
    for (Index c = 0; c < w_.cols(); ++c) y += w_(k, c) * Complex(x[c * stride]);
    outputs_(2 * k, frame) = static_cast<float>(y.real());
    outputs_(2 * k + 1, frame) = static_cast<float>(y.imag());
  }
}

double Bin::update(Index a, Index b, const Rows<float>& weights, double ridge, double noiseShare) {
  const Index frames = outputs_.cols();
  const float* firstWeights = weights.row(a).data();
  const float* secondWeights = weights.row(b).data();
  WeightedSums forFirst;
  WeightedSums forSecond;
  for (Index t = 0; t < frames; t += 4) {
    const Complexes first = Complexes::at(outputs_, a, t);
    const Complexes second = Complexes::at(outputs_, b, t);
    const Complexes product{madd(first.real, second.real, first.imag * second.imag),
                            first.imag * second.real - first.real * second.imag};
    forFirst.add(load(firstWeights + t), first.power(), second.power(), product);
    forSecond.add(load(secondWeights + t), first.power(), second.power(), product);
  }
  const auto white = PairCovariance::ofNoise(w_, a, b, {ridge, ridge, ridge, ridge});
  const auto noise = PairCovariance::ofNoise(w_, a, b, noise_);
  PairUnmixing pair = bestPairUnmixing(forFirst.covariance(white, noise, noiseShare),
                                       forSecond.covariance(white, noise, noiseShare));
  if (pair == PairUnmixing{1, 0, 0, 1}) return 0;
  for (Complex& entry : pair) entry *= std::sqrt(frames);
  unmix(a, b, pair);
  const double crossed = std::norm(pair[1] * pair[2]);
  return crossed / (crossed + std::norm(pair[0] * pair[3]));
}

// Jacobi's rotations, each of which leaves the earlier of two outputs the stronger.
void Bin::findPrincipal(Index count) {
  constexpr Index kSweeps = 3;
  for (Index i = 0; i < kSweeps * count; ++i) {
    const Index a = i % count;
    for (Index b = a + 1; b < w_.rows(); ++b) {
      const PairUnmixing pair = bestPairUnmixing({1, 1, 0}, sumsOf(a, b));
      const double length = std::sqrt(std::norm(pair[2]) + std::norm(pair[3]));
      unmix(a, b, {pair[0], pair[1], pair[2] / length, pair[3] / length});
    }
  }
}

void Bin::unmix(Index a, Index b, const PairUnmixing& pair) {
  unmixPair(w_, a, b, pair);
  const Index frames = outputs_.cols();
  const std::array by{Complexes::all(pair[0]), Complexes::all(pair[1]), Complexes::all(pair[2]),
                      Complexes::all(pair[3])};
  float* firstReal = outputs_.row(2 * a).data();
  float* secondReal = outputs_.row(2 * b).data();
  for (Index t = 0; t < frames; t += 4) {
    const Complexes first{load(firstReal + t), load(firstReal + frames + t)};
    const Complexes second{load(secondReal + t), load(secondReal + frames + t)};
    const Complexes newFirst = Complexes{}.plus(by[0], first).plus(by[1], second);
    const Complexes newSecond = Complexes{}.plus(by[2], first).plus(by[3], second);
    simd::store(firstReal + t, newFirst.real);
    simd::store(firstReal + frames + t, newFirst.imag);
    simd::store(secondReal + t, newSecond.real);
    simd::store(secondReal + frames + t, newSecond.imag);
  }
}

void Bin::setDemixing(const Demixing& w) {
  const Index n = w.rows();
  const Demixing step = times(w, mixingOf(w_));
  std::array<std::array<Complexes, kMostRoomChannels>, kMostRoomChannels> change{};
  for (Index i = 0; i < n * n; ++i) change[i / n][i % n] = Complexes::all(step.data()[i]);
  for (Index t = 0; t < outputs_.cols(); t += 4) {
    std::array<Complexes, kMostRoomChannels> next{};
    for (Index j = 0; j < n; ++j) {
      const Complexes y = Complexes::at(outputs_, j, t);
      for (Index k = 0; k < n; ++k) next[k] = next[k].plus(change[k][j], y);
    }
    for (Index k = 0; k < n; ++k) next[k].storeAt(outputs_, k, t);
  }
  w_ = w;
}

void Bin::reorder(const Order& order) {
  Demixing reordered = w_;
  for (Index k = 0; k < w_.rows(); ++k) reordered.row(k) = w_.row(order[k]);
  setDemixing(reordered);
}

Complex Bin::sumOfProducts(Index a, Index b) const {
  const float* first = &outputs_(2 * a, 0);
  const float* second = &outputs_(2 * b, 0);
  const Index n = frames();
  if (a == b) return simd::dot(first, first, 2 * n);
  return {simd::dot(first, second, 2 * n),
          simd::dot(first + n, second, n) - simd::dot(first, second + n, n)};
}

PairCovariance Bin::sumsOf(Index a, Index b) const {
  return {sumOfProducts(a, a).real(), sumOfProducts(b, b).real(), sumOfProducts(a, b)};
}

void Bin::addPower(float* power, Index source, float scale) const {
  const Index frames = outputs_.cols();
  const float* real = outputs_.row(2 * source).data();
  for (Index t = 0; t < frames; t += 4) {
    const Complexes y{load(real + t), load(real + frames + t)};
    simd::store(power + t, madd(simd::splat(scale), y.power(), load(power + t)));
  }
}

}  // namespace lf

#include "audio/bin.h"

#include "linalg/simd.h"

namespace lf {
namespace {

using simd::Floats;
using simd::load;
using simd::madd;

/// Four complex numbers.
struct Complexes {
  Floats real{};
  Floats imag{};

  static Complexes all(Complex value) {
    return {simd::splat(static_cast<float>(value.real())),
            simd::splat(static_cast<float>(value.imag()))};
  }

  static Complexes at(const Rows<float>& outputs, Index source, Index frame) {
    return {load(&outputs(2 * source, frame)), load(&outputs(2 * source + 1, frame))};
  }

  void storeAt(Rows<float>& outputs, Index source, Index frame) const {
    simd::store(&outputs(2 * source, frame), real);
    simd::store(&outputs(2 * source + 1, frame), imag);
  }

  /// this + a b
  [[nodiscard]] Complexes plus(const Complexes& a, const Complexes& b) const {
    return {madd(a.real, b.real, real) - a.imag * b.imag,
            madd(a.real, b.imag, madd(a.imag, b.real, imag))};
  }

  [[nodiscard]] Floats power() const { return madd(real, real, imag * imag); }
};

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

  [[nodiscard]] PairCovariance mean(const Demixing& w, Index a, Index b, double noisePower,
                                    Index frames) const {
    const double share = 1 / static_cast<double>(frames);
    PairCovariance covariance{share * simd::sum(first), share * simd::sum(second),
                              share * Complex(simd::sum(cross.real), simd::sum(cross.imag))};
    covariance.addSensorNoise(w, a, b, noisePower * share * simd::sum(weight));
    return covariance;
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

double Bin::update(const View<float>& weights, double noisePower) {
  double change = 0;
  for (Index a = 0; a < w_.rows(); ++a) {
    for (Index b = a + 1; b < w_.rows(); ++b) change += updatePair(a, b, weights, noisePower);
  }
  return change;
}

double Bin::updatePair(Index a, Index b, const View<float>& weights, double noisePower) {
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
  const PairUnmixing pair = bestPairUnmixing(forFirst.mean(w_, a, b, noisePower, frames),
                                             forSecond.mean(w_, a, b, noisePower, frames));
  unmixPair(w_, a, b, pair);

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
  const double crossed = std::norm(pair[1] * pair[2]);
  return crossed / (crossed + std::norm(pair[0] * pair[3]));
}

void Bin::setDemixing(const Demixing& w) {
  const Index n = w.rows();
  const Demixing mixing = mixingOf(w_);
  std::array<std::array<Complexes, kMostRoomChannels>, kMostRoomChannels> change{};
  for (Index k = 0; k < n; ++k) {
    for (Index j = 0; j < n; ++j) {
      Complex sum;
      for (Index c = 0; c < n; ++c) sum += w(k, c) * mixing(c, j);
      change[k][j] = Complexes::all(sum);
    }
  }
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

void Bin::reorder(const std::array<Index, kMostRoomChannels>& order) {
  Demixing reordered = w_;
  for (Index k = 0; k < w_.rows(); ++k) reordered.row(k) = w_.row(order[k]);
  setDemixing(reordered);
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

#include "autoencoders/adam.h"

#include <algorithm>
#include <cmath>

#include "linalg/simd.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

using simd::Floats;

constexpr double kMeanMemory = 0.9;
constexpr double kSquareMemory = 0.99;

Floats squareRoot(Floats v) {
#ifdef __wasm_simd128__
  return __builtin_wasm_sqrt_f32x4(v);
#else
  return Floats{std::sqrt(v[0]), std::sqrt(v[1]), std::sqrt(v[2]), std::sqrt(v[3])};
#endif
}

}  // namespace

float Adam::corrected(double rate, double step) {
  return static_cast<float>(rate * std::sqrt(1 - std::pow(kSquareMemory, step)) /
                            (1 - std::pow(kMeanMemory, step)));
}

void Adam::stepEntries(float* weights, Index first, Index count, const float* gradient,
                       float rate) {
  const Floats meanGain = simd::constant<float>(1 - kMeanMemory);
  const Floats squareGain = simd::constant<float>(1 - kSquareMemory);
  const Floats epsilon = simd::constant(1e-8F);
  // Without it an idle weight's means would decay to subnormal numbers, on which arithmetic crawls.
  const Floats trickle = simd::constant(1e-15F);
  const Floats descent = simd::splat(-rate);
  float* means = means_.data() + first;
  float* squares = squares_.data() + first;
  weights += first;
  const auto move = [&](Index i, const auto& read, const auto& write) {
    const Floats g = read(gradient + i) + trickle;
    const Floats mean = simd::madd(meanGain, g - read(means + i), read(means + i));
    const Floats square = simd::madd(squareGain, g * g - read(squares + i), read(squares + i));
    const Floats moved =
        simd::madd(descent, mean / (squareRoot(square) + epsilon), read(weights + i));
    write(means + i, mean);
    write(squares + i, square);
    write(weights + i, moved);
  };
  Index i = 0;
  for (; i + simd::kLanes<float> <= count; i += simd::kLanes<float>) {
    move(
        i, [](const float* at) { return simd::load(at); },
        [](float* at, Floats pack) { simd::store(at, pack); });
  }
  for (; i < count; ++i) {
    move(
        i, [](const float* at) { return simd::splat(*at); },
        [](float* at, Floats pack) { *at = pack[0]; });
  }
}

void Adam::step(Rows<float>& weights, const Rows<float>& gradient, float rate) {
  forEachBlock(Blocks{weights.size(), 1 << 15}, [&](Range range) {
    stepEntries(weights.data(), range.first, range.count, gradient.data() + range.first, rate);
  });
}

void Adam::stepRow(Rows<float>& weights, Index row, const float* gradient, float rate) {
  stepEntries(weights.data(), row * weights.cols(), weights.cols(), gradient, rate);
}

void Adam::copyEntries(Index from, Index to, Index count) {
  std::copy_n(means_.data() + from, count, means_.data() + to);
  std::copy_n(squares_.data() + from, count, squares_.data() + to);
}

}  // namespace lf

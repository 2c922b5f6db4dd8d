#include "audio/echo_filter.h"

#include "linalg/products.h"
#include "linalg/simd.h"

namespace lf {
namespace {

/// A tap is fitted if its expected χ² is above this…
constexpr double kLeastEvidence = 2;
/// …and its echo above this share of the mean echo of a frequency.
constexpr double kNegligible = 4e-5;
/// A tap's χ² stays below this by chance. It is large because the frames overlap.
constexpr double kChance = 20;
/// No frame's variance is below this share of the frequency's mean power.
constexpr float kVarianceFloor = 1e-4F;
constexpr float kNeighbourShare = 0.3F;

// NOLINTBEGIN(*-reinterpret-cast): the standard lays complex numbers out as pairs.
const float* floatsOf(const std::complex<float>* z) { return reinterpret_cast<const float*>(z); }
float* floatsOf(std::complex<float>* z) { return reinterpret_cast<float*>(z); }
// NOLINTEND(*-reinterpret-cast)

/// −i z, for two complex numbers.
simd::Floats turned(simd::Floats z) { return __builtin_shufflevector(z, -z, 1, 4, 3, 6); }

/// `roots` holds √w twice for every `stride`-th frame.
Gram weightedGram(const std::vector<const float*>& series, const std::vector<float>& roots,
                  Index stride) {
  const Index n = std::ssize(series);
  const Blocks blocks{std::ssize(roots), 256};
  Rows<float> p(n, blocks.size);
  Rows<float> q(n, blocks.size);
  Rows<float> real = Rows<float>::Zero(n, n);
  Rows<float> imaginary = Rows<float>::Zero(n, n);
  for (const Range block : blocks) {
    const float* root = &roots[block.first];
    for (Index i = 0; i < n; ++i) {
      const float* from = series[i] + stride * block.first;
      float* toP = &p(i, 0);
      float* toQ = &q(i, 0);
      for (Index j = 0; j < block.count; j += 4, from += 4 * stride) {
        const simd::Floats pair = __builtin_shufflevector(
            simd::load(from), simd::load(from + 2 * stride - 2), 0, 1, 6, 7);
        const simd::Floats z = pair * simd::load(root + j);
        simd::store(toP + j, z);
        simd::store(toQ + j, turned(z));
      }
    }
    const View<float> rows = p.leftCols(block.count);
    addRowProducts<float>(real, rows, rows, Part::kLower);
    addRowProducts<float>(imaginary, q.leftCols(block.count), rows, Part::kLower);
  }
  Gram gram(n, n);
  for (Index i = 0; i < gram.size(); ++i) gram(i) = {real(i), imaginary(i)};
  return gram;
}

}  // namespace

Series columnOf(const Spectra& spectra, Index bin) {
  Series column(spectra.rows());
  for (Index t = 0; t < spectra.rows(); ++t) column[t] = spectra(t, bin);
  return column;
}

// The first steps of G = L D Lᴴ. A real solver would take eight times the work.
Series eliminate(Gram& gram, Index count) {
  const Index last = gram.rows() - 1;
  for (Index p = 0; p < count; ++p) {
    for (Index i = p + 1; i <= last; ++i) {
      const std::complex<double> factor = gram(i, p) / gram(p, p).real();
      for (Index j = p + 1; j <= i; ++j) gram(i, j) -= factor * std::conj(gram(j, p));
    }
  }
  Series solution(count);
  for (Index p = count - 1; p >= 0; --p) {
    std::complex<double> rest = gram(last, p);
    for (Index i = p + 1; i < count; ++i) rest -= std::complex<double>(solution[i]) * gram(i, p);
    solution[p] = std::complex<float>(rest / gram(p, p).real());
  }
  return solution;
}

EchoFilter::EchoFilter(const EchoScale& scale, const Spectra& heard, Index bin)
    : bin_(bin),
      gain_(scale.gain),
      heard_(columnOf(heard, bin)),
      echo_(heard.rows()),
      variances_(heard.rows()) {
  updateVariances(scale, 0.1F);
}

void EchoFilter::advance(const Spectra& heard) {
  heard_ = columnOf(heard, ++bin_);
  neighbour_ = variances_;
}

Gram EchoFilter::fit(const EchoScale& scale, const Series& x, Effort effort,
                     std::span<const Series> others) {
  const Index stride = effort == Effort::kRough && scale.wholeFrames.count > 400 ? 2 : 1;
  std::vector<float> roots(2 * heard_.size() / stride);
  double evidence = 1e-20;
  std::complex<float> match;
  playedPower_ = 1e-20;
  const Index end = scale.wholeFrames.end();
  for (Index t = roundUp(scale.wholeFrames.first, stride), at = 2 * t / stride; t < end;
       t += stride, at += 2) {
    const float root = roots[at] = roots[at + 1] = 1 / std::sqrt(variances_[t]);
    const std::complex<float> direct = x[t + kMostTaps - 1 - kLeadTaps];
    evidence += std::norm(direct) * square(root);
    match += heard_[t] * std::conj(direct) * square(root);
    playedPower_ += std::norm(direct);
  }
  playedPower_ *= static_cast<double>(stride) / static_cast<double>(scale.wholeFrames.count);

  // The direct tap alone shows a resonance that the frequencies below did not lead one to expect.
  const double direct = (std::norm(match) / evidence - kChance) / evidence;
  const TapProfile prior = priorOf(scale.profile, std::max({gain_, direct, 0.03 * scale.gain}));
  const double least =
      std::max(kLeastEvidence / evidence, kNegligible * scale.echoPower / playedPower_);
  Index count = std::min(kMostTaps, scale.wholeFrames.count / 4);
  while (count > 0 && prior[count - 1] <= least) --count;

  std::vector<const float*> series(count + others.size() + 1, floatsOf(heard_.data()));
  for (Index l = 0; l < count; ++l) series[l] = floatsOf(&x[kMostTaps - 1 - l]);
  for (Index k = 0; k < std::ssize(others); ++k) series[count + k] = floatsOf(others[k].data());
  Gram gram = weightedGram(series, roots, stride);
  // The share of the diagonal outweighs the sums' rounding.
  for (Index l = 0; l < count; ++l) gram(l, l) += 1e-5 * gram(l, l) + 1 / prior[l];
  taps_ = eliminate(gram, count);

  noise_ = kChance / evidence;
  gain_ /= 2;
  for (const std::complex<float> tap : taps_) gain_ += std::norm(tap) / 2;
  echo_ = convolve(x);
  updateVariances(scale, kVarianceFloor);
  return gram;
}

// Twice the expected |h|², since too wide a prior costs little. Where the last fit had taps well
// above the common profile, this frequency rings longer than others.
TapProfile EchoFilter::priorOf(const TapProfile& profile, double gain) const {
  TapProfile prior{};
  double own = 0;
  for (Index l = 0; l < kMostTaps; ++l) {
    own = std::max(0.6 * own, l < std::ssize(taps_) ? std::norm(taps_[l]) - noise_ : 0);
    prior[l] = std::max(2 * gain * profile[l], own);
  }
  return prior;
}

Series EchoFilter::convolve(const Series& x) const {
  Series y(heard_.size());
  for (Index t = 0; t < std::ssize(y); t += 4) {
    std::array<simd::Floats, 4> sums{};  // Two frames each, times Re h and times Im h.
    const float* from = floatsOf(&x[t + kMostTaps - 1]) + 2;
    for (const std::complex<float>& tap : taps_) {
      from -= 2;
      const simd::Floats real = simd::splat(tap.real());
      const simd::Floats imaginary = simd::splat(tap.imag());
      sums = {simd::madd(real, simd::load(from), sums[0]),
              simd::madd(imaginary, simd::load(from), sums[1]),
              simd::madd(real, simd::load(from + 4), sums[2]),
              simd::madd(imaginary, simd::load(from + 4), sums[3])};
    }
    simd::store(floatsOf(&y[t]), sums[0] - turned(sums[1]));
    simd::store(floatsOf(&y[t + 2]), sums[2] - turned(sums[3]));
  }
  return y;
}

// The microphone's offset is no part of the talker, and the filter must not be spent on it.
void EchoFilter::removeOffset(Range frames) {
  std::complex<float> sum;
  for (Index t = frames.first; t < frames.end(); ++t) sum += heard_[t] - echo_[t];
  for (std::complex<float>& y : heard_) y -= sum / static_cast<float>(frames.count);
}

// A frame's own residual is too noisy a measure, so those before, after and below it have a say.
// What a dropout cut out of a frame is an error of the usual power.
void EchoFilter::updateVariances(const EchoScale& scale, float floorShare) {
  if (bin_ < 2) removeOffset(scale.wholeFrames);  // Hann's window spreads it no further.
  const Index frames = std::ssize(heard_);
  const float power = simd::dot(floatsOf(heard_.data()), floatsOf(heard_.data()), 2 * frames) /
                      static_cast<float>(frames);
  const float floor = floorShare * power + static_cast<float>(1e-7 * scale.heardPower);
  float now = std::norm(heard_[0] - echo_[0]);
  float before = now;
  for (Index t = 0; t < frames; ++t) {
    const float after = t + 1 < frames ? std::norm(heard_[t + 1] - echo_[t + 1]) : now;
    const float own = (before + now + after) * (1.0F / 3) + floor + scale.lost[t] * power;
    variances_[t] = neighbour_.empty() ? own : own + kNeighbourShare * (neighbour_[t] - own);
    before = std::exchange(now, after);
  }
}

}  // namespace lf

#include "audio/room_filter.h"

#include "audio/complexes.h"

namespace lf {
namespace {

using simd::Floats;

constexpr Index kOverlap = 3;  // A frame reaches into this many later ones.

void place(Rows<float>& rows, Index entry, Index f, Complex value) {
  rows(2 * entry, f) = static_cast<float>(value.real());
  rows(2 * entry + 1, f) = static_cast<float>(value.imag());
}

/// Solves A u = y in place of y, for a Hermitian positive definite A of which it spends the upper
/// triangle.
template <Index N>
[[gnu::always_inline]] inline void solve(std::array<Complexes, N * N>& a,
                                         std::array<Complexes, N>& y) {
  for (Index p = 0; p < N; ++p) {
    const Floats reciprocal = a[p * N + p].real = 1 / a[p * N + p].real;
    for (Index i = p + 1; i < N; ++i) {
      const Complexes factor = a[p * N + i].conjugate().times(-reciprocal);
      for (Index j = i; j < N; ++j) a[i * N + j] = a[i * N + j].plus(factor, a[p * N + j]);
      y[i] = y[i].plus(factor, y[p]);
    }
  }
  for (Index p = N - 1; p >= 0; --p) {
    for (Index j = p + 1; j < N; ++j)
      y[p] = y[p].plus(a[p * N + j], y[j].times(simd::splat(-1.0F)));
    y[p] = y[p].times(a[p * N + p].real);
  }
}

}  // namespace

RoomFilter::RoomFilter(const RoomModel& model, const Stft& stft)
    : stft_(stft),
      channels_(model.channels()),
      sources_(model.sources()),
      reach_(std::lround(8.0 / stft.binWidth())),
      unmixing_(Rows<float>::Zero(2 * square(channels_), roundUp(stft.bins(), 4))),
      noise_(unmixing_) {
  const Index n = channels_;
  const double scale = 1.5;
  forEachBlock({stft.bins(), 256}, [&](Range band) {
    for (Index f = band.first; f < band.end(); ++f) {
      const Demixing w = asFirstChannelHears(model.bin(f).demixing());
      for (Index i = 0; i < n * n; ++i) {
        place(unmixing_, i, f, w.data()[i]);
        place(noise_, i, f, scale * noiseBetween(w, i / n, i % n, model.bin(f).noise()));
      }
    }
  });
}

Rows<float> RoomFilter::apply(const Rows<float>& channels, Range range) const {
  const int kRounds = static_cast<int>(2.0);
  Rows<float> sources = Rows<float>::Zero(sources_, range.count);
  const Index frames = divideRoundingUp(range.count, stft_.hop()) + kOverlap;
  const Index bins = unmixing_.cols();
  forEachBlockApart({frames, std::max<Index>(8, frames / 32)}, [&](Range run) {
    Stft stft = stft_;
    Frame frame{Spectra::Zero(channels_, bins), Rows<float>(2 * channels_, bins),
                Rows<float>::Zero(2 * channels_, bins + 2 * reach_)};
    for (Index t = run.first; t < run.end(); ++t) {
      const Index start = (t - kOverlap) * stft.hop();
      stft.analyse(frame.spectra, channels, range.first + start);
      unmix(frame);
      for (int round = 1; round <= kRounds; ++round) {
        if (channels_ == 2) estimate<2>(frame, round == kRounds);
        if (channels_ == 3) estimate<3>(frame, round == kRounds);
        if (channels_ == 4) estimate<4>(frame, round == kRounds);
      }
      stft.synthesize(sources, frame.spectra, start);
    }
  });
  return sources;
}

void RoomFilter::unmix(Frame& frame) const {
  for (Index k = 0; k < channels_; ++k) {
    for (Index f = 0; f < unmixing_.cols(); f += 4) {
      Complexes y;
      for (Index c = 0; c < channels_; ++c) {
        y = y.plus(Complexes::at(unmixing_, k * channels_ + c, f),
                   Complexes::from(&frame.spectra(c, f)));
      }
      y.storeAt(frame.outputs, k, f);
      simd::store(&frame.powers(k, reach_ + f), y.power());
    }
  }
}

// s = V (V + E)⁻¹ y, with V the variances and E the covariance of e. What echoes take from one
// output they give to the others, so their part of E is a multiple of I − 1 1ᵀ / N.
template <Index N>
void RoomFilter::estimate(Frame& frame, bool isLast) const {
  const Index bins = unmixing_.cols();
  const float own = 1e-9F;
  for (Index k = 0; k < N; ++k) {
    const float* power = &frame.powers(k, 0);
    float* variance = &frame.powers(N + k, 0);
    const float share = (1 - own) * (k < sources_ ? 1 : 1.0F) / static_cast<float>(2 * reach_ + 1);
    for (Index f = 0; f < bins; f += 4) {
      Floats sum{};
      for (Index i = 0; i <= 2 * reach_; ++i) sum += simd::load(power + f + i);
      simd::store(variance + f, share * sum + own * simd::load(power + f + reach_));
    }
  }
  const float kEchoShare = 0.03F;
  const float kept = sources_ == N ? 1.0F / N : 0;
  const float keepOld = 1e-9F;
  for (Index f = 0; f < bins; f += 4) {
    std::array<Floats, N> variances{};
    std::array<Complexes, N> u{};
    Floats total{};
    Complexes rest;
    for (Index k = 0; k < N; ++k) {
      total += variances[k] = simd::load(&frame.powers(N + k, f));
      u[k] = Complexes::at(frame.outputs, k, f);
      rest = {rest.real + u[k].real, rest.imag + u[k].imag};
    }
    std::array<Complexes, N * N> covariance{};
    for (Index k = 0; k < N; ++k) {
      for (Index j = k; j < N; ++j) {
        covariance[k * N + j] = Complexes::at(noise_, k * N + j, f);
        covariance[k * N + j].real -= kEchoShare / N * total;
      }
      Floats& diagonal = covariance[k * N + k].real;
      diagonal = 1.0001F * diagonal + kEchoShare * total + variances[k] + 1e-25F;
    }
    solve<N>(covariance, u);
    for (Index k = 0; k < N; ++k) {
      u[k] = u[k].times(variances[k]);
      rest = {rest.real - u[k].real, rest.imag - u[k].imag};
      simd::store(&frame.powers(k, reach_ + f), u[k].power() + keepOld * variances[k]);
    }
    for (Index k = 0; k < sources_ && isLast; ++k)
      u[k].plus(rest, Complexes::all(kept)).storeTo(&frame.spectra(k, f));
  }
}

}  // namespace lf

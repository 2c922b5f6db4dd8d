#include "audio/room_filter.h"

#include "audio/complexes.h"

namespace lf {
namespace {

using simd::Floats;

constexpr Index kOverlap = 3;  // A frame reaches into this many later ones.
constexpr double kReachHertz = 14;
constexpr int kRounds = 2;  // The second takes its variances from the first's sources.
/// Variances that are taken from the outputs include the noise, which must count more for that.
constexpr double kNoiseWeight = 1.5;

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

/// The share of a source's power that its echoes put on the other outputs. It bounds how far one
/// output can fall below another, and so is about 1 / the mean ratio of their variances.
float echoShareIn(const RoomModel& model, Index band) {
  Rows<float> weights = model.makeScratch();
  model.weigh(band, 0, 1e-6F, weights);
  const Index n = model.sources();
  simd::Floats sum{};
  for (Index i = 0; i < n * n; ++i) {
    for (Index t = 0; t < weights.cols() && i / n != i % n; t += 4)
      sum += simd::load(&weights(i / n, t)) / (simd::load(&weights(i % n, t)) + 1e-30F);
  }
  const auto count = static_cast<float>(model.framesWithSound() * static_cast<double>(n * (n - 1)));
  return 0.25F * count / (simd::sum(sum) + count);
}

}  // namespace

RoomFilter::RoomFilter(const RoomModel& model, const Stft& stft)
    : stft_(stft),
      channels_(model.channels()),
      sources_(model.sources()),
      reach_(std::lround(kReachHertz / stft.binWidth())),
      unmixing_(Rows<float>::Zero(2 * square(channels_), roundUp(stft.bins(), 4))),
      noise_(unmixing_),
      echoShares_(Row<float>::Zero(unmixing_.cols())) {
  const Index n = channels_;
  parallelFor(model.bands().count(), [&](Index band) {
    const float echoShare = echoShareIn(model, band);
    for (Index f = model.bands()[band].first; f < model.bands()[band].end(); ++f) {
      echoShares_[f] = echoShare;
      const Demixing w = asFirstChannelHears(model.bin(f).demixing());
      for (Index i = 0; i < n * n; ++i) {
        place(unmixing_, i, f, w.data()[i]);
        place(noise_, i, f, kNoiseWeight * noiseBetween(w, i / n, i % n, model.bin(f).noise()));
      }
    }
  });
}

Rows<float> RoomFilter::apply(const Rows<float>& channels, Range range) const {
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
        smooth(frame);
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

void RoomFilter::smooth(Frame& frame) const {
  const Index width = 2 * reach_ + 1;
  for (Index k = 0; k < channels_; ++k) {
    const float* power = &frame.powers(k, 0);
    float* variance = &frame.powers(channels_ + k, 0);
    for (Index f = 0, bins = unmixing_.cols(); f < bins; f += 4) {
      Floats sum{};
      for (Index i = 0; i < width; ++i) sum += simd::load(power + f + i);
      simd::store(variance + f, sum / static_cast<float>(width));
    }
  }
}

// s = V (V + E)⁻¹ y, with V the variances and E the covariance of e. What echoes take from one
// output they give to the others, so their part of E is a multiple of I − 1 1ᵀ / N.
template <Index N>
void RoomFilter::estimate(Frame& frame, bool isLast) const {
  const float kept = sources_ == N ? 1.0F / N : 0;
  for (Index f = 0; f < unmixing_.cols(); f += 4) {
    std::array<Floats, N> variances{};
    std::array<Complexes, N> u{};
    Floats total{};
    Complexes rest;
    for (Index k = 0; k < N; ++k) {
      total += variances[k] = simd::load(&frame.powers(N + k, f));
      u[k] = Complexes::at(frame.outputs, k, f);
      rest = {rest.real + u[k].real, rest.imag + u[k].imag};
    }
    const Floats echoes = simd::load(&echoShares_[f]) * total;
    std::array<Complexes, N * N> covariance{};
    for (Index k = 0; k < N; ++k) {
      for (Index j = k; j < N; ++j) {
        covariance[k * N + j] = Complexes::at(noise_, k * N + j, f);
        covariance[k * N + j].real -= echoes / static_cast<float>(N);
      }
      Floats& diagonal = covariance[k * N + k].real;
      diagonal = 1.0001F * diagonal + echoes + variances[k] + 1e-25F;
    }
    solve<N>(covariance, u);
    for (Index k = 0; k < N; ++k) {
      u[k] = u[k].times(variances[k]);
      rest = {rest.real - u[k].real, rest.imag - u[k].imag};
      simd::store(&frame.powers(k, reach_ + f), u[k].power());
    }
    for (Index k = 0; k < sources_ && isLast; ++k)
      u[k].plus(rest, Complexes::all(kept)).storeTo(&frame.spectra(k, f));
  }
}

}  // namespace lf

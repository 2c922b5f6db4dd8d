#include "signal/stft.h"

#include <numbers>

namespace lf {
namespace {

/// A multiple of 16 with no prime factor above 5.
Index quickLength(double most) {
  for (auto sixteenths = static_cast<Index>(most / 16 + 1e-6);; --sixteenths) {
    Index rest = sixteenths;
    for (const Index prime : {2, 3, 5}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (rest == 1) return 16 * sixteenths;
  }
}

/// The part of a frame that lies within the signal.
Range overlap(Index length, Index count, Index start) {
  const Index first = std::clamp<Index>(-start, 0, length);
  return {first, std::clamp(count - start, first, length) - first};
}

}  // namespace

Stft::Stft(double seconds, double sampleRate)
    : sampleRate_(sampleRate),
      window_(quickLength(seconds * sampleRate)),
      frame_(Row<float>::Zero(length())),
      fft_(length()) {
  for (Index i = 0; i < length(); ++i) {
    const double phase = std::numbers::pi * static_cast<double>(i) / static_cast<double>(length());
    window_[i] = static_cast<float>(square(std::sin(phase)));
  }
}

void Stft::forward(std::complex<float>* spectrum, const float* frame) {
  fft_.forward(spectrum, frame);
}

void Stft::inverse(float* frame, const std::complex<float>* spectrum) {
  fft_.inverse(frame, spectrum);
}

void Stft::analyse(Spectra& spectra, const Rows<float>& signals, Index start) {
  for (Index c = 0; c < signals.rows(); ++c) analyseRow(spectra, signals, c, start);
}

void Stft::analyseRow(Spectra& spectra, const Rows<float>& signals, Index row, Index start) {
  const auto [first, count] = overlap(length(), signals.cols(), start);
  if (count < length()) frame_.setZero();
  if (count > 0) {
    frame_.segment(first, count) =
        window_.segment(first, count).cwiseProduct(signals.row(row).segment(start + first, count));
  }
  forward(spectra.row(row).data(), frame_.data());
}

void Stft::synthesize(Rows<float>& signals, const Spectra& spectra, Index start) {
  // Squared Hann windows a quarter apart add up to 3/2.
  const float scale = 1 / (1.5F * static_cast<float>(length()));
  const auto [first, count] = overlap(length(), signals.cols(), start);
  for (Index c = 0; c < signals.rows(); ++c) {
    inverse(frame_.data(), spectra.row(c).data());
    signals.row(c).segment(start + first, count) +=
        scale * window_.segment(first, count).cwiseProduct(frame_.segment(first, count));
  }
}

void analyseFrames(const Stft& stft, const Rows<float>& signals, FrameStarts starts,
                   const std::function<void(Index, std::span<const Spectra>)>& use) {
  constexpr Index kRun = 16;
  std::vector<std::optional<Stft>> transforms(kRun);
  std::vector<Spectra> spectra(kRun);
  for (const Range run : Blocks{starts.count, kRun}) {
    parallelFor(run.count, [&](Index i) {
      std::optional<Stft>& own = transforms[i];
      if (!own) own.emplace(stft);
      spectra[i].resize(signals.rows(), stft.bins());
      own->analyse(spectra[i], signals, starts.first + (run.first + i) * starts.hop);
    });
    use(run.first, std::span(spectra).first(run.count));
  }
}

}  // namespace lf

#include "audio/stft.h"

#include <numbers>
#include <unsupported/Eigen/FFT>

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

struct Stft::Transform {
  Eigen::FFT<float> fft;
  Row<float> frame;

  explicit Transform(Index length) : frame(Row<float>::Zero(length)) {
    fft.SetFlag(Eigen::FFT<float>::HalfSpectrum);
    fft.SetFlag(Eigen::FFT<float>::Unscaled);
    // Eigen makes its plans on first use.
    Spectra spectrum(1, length / 2 + 1);
    fft.fwd(spectrum.data(), frame.data(), length);
    fft.inv(frame.data(), spectrum.data(), length);
  }
};

Stft::Stft(Index channels, double seconds, double sampleRate)
    : sampleRate_(sampleRate), window_(quickLength(seconds * sampleRate)) {
  for (Index i = 0; i < length(); ++i) {
    const double phase = std::numbers::pi * static_cast<double>(i) / static_cast<double>(length());
    window_[i] = static_cast<float>(square(std::sin(phase)));
  }
  for (Index c = 0; c < channels; ++c) transforms_.push_back(std::make_shared<Transform>(length()));
}

void Stft::analyse(Spectra& spectra, const Rows<float>& signals, Index start) {
  const Range part = overlap(length(), signals.cols(), start);
  parallelFor(signals.rows(), [&](Index c) {
    auto& [fft, frame] = *transforms_[c];
    if (part.count < length()) frame.setZero();
    for (Index i = part.first; i < part.end(); ++i) frame[i] = window_[i] * signals(c, start + i);
    fft.fwd(spectra.row(c).data(), frame.data(), length());
  });
}

void Stft::synthesize(Rows<float>& signals, const Spectra& spectra, Index start) {
  // Squared Hann windows a quarter apart add up to 3/2.
  const float scale = 1 / (1.5F * static_cast<float>(length()));
  const Range part = overlap(length(), signals.cols(), start);
  parallelFor(signals.rows(), [&](Index c) {
    auto& [fft, frame] = *transforms_[c];
    fft.inv(frame.data(), spectra.row(c).data(), length());
    for (Index i = part.first; i < part.end(); ++i)
      signals(c, start + i) += scale * window_[i] * frame[i];
  });
}

}  // namespace lf

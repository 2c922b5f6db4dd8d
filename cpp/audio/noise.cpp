#include "audio/noise.h"

namespace lf {
namespace {

constexpr Index kBinsPerBand = 4;
constexpr Index kFramesPerQuietOne = 10;
constexpr double kDipOfQuietFrames = 1.3;  // They were chosen for being below the mean.

}  // namespace

Noise::Noise(Index channels, const Stft& stft, Index frames)
    : channels_(channels),
      bandWidth_(kBinsPerBand * stft.binWidth()),
      length_(stft.length()),
      products_(stft.bins() / kBinsPerBand * frames, square(channels)),
      powers_(stft.bins() / kBinsPerBand, frames),
      sorted_(frames),
      variances_(powers_.rows()) {}

// A frame is ranked with the neighbouring bands, lest the quietest be those where the noise dips.
void Noise::add(const Spectra& spectra) {
  if (isSilent(spectra)) return;  // Digital silence comes from no microphone.
  const Index frames = powers_.cols();
  const Index frame = added_++ % frames;
  for (Index band = 0; band < bands(); ++band) powers_(band, frame) = 0;
  for (Index band = 0; band < bands(); ++band) {
    float power = 0;
    for (Index i = 0; i < products_.cols(); ++i) {
      const std::complex<float>* a = &spectra(i / channels_, band * kBinsPerBand);
      const std::complex<float>* b = &spectra(i % channels_, band * kBinsPerBand);
      std::complex<float> sum;
      for (Index f = 0; f < kBinsPerBand; ++f) sum += a[f] * std::conj(b[f]);
      products_(band * frames + frame, i) = sum;
      if (a == b) power += sum.real();
    }
    for (Index near = std::max<Index>(band - 1, 0); near < std::min(band + 2, bands()); ++near)
      powers_(near, frame) += power;
  }
}

// A steady source, such as a fan, is no noise: the other channels explain most of it. What they
// leave is then its echo, so only a channel whose power is mostly its own is trusted.
void Noise::estimate(Index band) {
  const Index count = std::min(added_, powers_.cols());
  const Index quiet = count / kFramesPerQuietOne;
  if (quiet < 2) return;
  std::copy_n(&powers_(band, 0), count, sorted_.begin());
  std::nth_element(sorted_.begin(), sorted_.begin() + quiet, sorted_.begin() + count);
  Demixing covariance = Demixing::Zero(channels_, channels_);
  for (Index t = 0; t < count; ++t) {
    for (Index i = 0; i < covariance.size() && powers_(band, t) < sorted_[quiet]; ++i)
      covariance.data()[i] += products_(band * powers_.cols() + t, i);
  }
  for (Index c = 0; c < channels_; ++c) covariance(c, c) = 1.0001 * covariance(c, c) + 1e-100;
  const Demixing inverse = mixingOf(covariance);
  for (Index c = 0; c < channels_; ++c) {
    const double power = covariance(c, c).real();
    const double own = 1 / (power * inverse(c, c).real());
    const double trust = std::clamp((own - 0.4) / 0.3, 0.0, 1.0);
    variances_[band][c] = kDipOfQuietFrames * trust * own * power /
                          static_cast<double>(quiet * kBinsPerBand * length_);
  }
}

Variances Noise::at(double hertz, Index length) const {
  const auto band = static_cast<Index>(hertz / bandWidth_ + 0.5 / kBinsPerBand);
  Variances variances = variances_[std::min(band, bands() - 1)];
  for (double& variance : variances) variance *= static_cast<double>(length);
  return variances;
}

}  // namespace lf

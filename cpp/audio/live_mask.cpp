#include "audio/live_mask.h"

#include <numbers>

#include "audio/complexes.h"

namespace lf {
namespace {

using simd::Floats;
using simd::load;

constexpr double kFrameSeconds = 0.08;
// From one block to the next, which is about 10 ms.
constexpr float kKeepOfPower = 0.94F;
constexpr float kKeepOfDepth = 0.995F;
constexpr float kDeepest = 1e-5F;
constexpr float kEarlyShare = 0.2F;  // Some echoes come within the frame itself.

}  // namespace

LiveMask::LiveMask(Index sources, Index block, double sampleRate)
    : stft_(kFrameSeconds, sampleRate),
      analysis_(stft_.length()),
      synthesis_(2 * block),
      heard_(Rows<float>::Zero(sources, stft_.length())),
      overlap_(Rows<float>::Zero(sources, block)),
      frame_(stft_.length()),
      spectra_(Spectra::Zero(sources, roundUp(stft_.bins(), 4))),
      powers_(Rows<float>::Zero(sources, spectra_.cols() + 2)),
      variances_(sources, spectra_.cols()),
      lingering_(Row<float>::Zero(spectra_.cols())),
      depths_(lingering_),
      echoes_(lingering_) {
  const auto rise = [](Index i, Index count) {
    const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(count);
    return static_cast<float>(std::sin(std::numbers::pi / 2 * share));
  };
  const Index length = stft_.length();
  for (Index i = 0; i < length; ++i)
    analysis_[i] = i < length - block ? rise(i, length - block) : rise(length - 1 - i, block);
  for (Index i = 0; i < 2 * block; ++i) {
    synthesis_[i] =
        square(rise(i, block)) / (analysis_[length - 2 * block + i] * static_cast<float>(length));
  }
}

void LiveMask::exchange(Rows<float>& block, bool masks) {
  const Index count = block.cols();
  const Index kept = stft_.length() - count;
  for (Index k = 0; k < block.rows(); ++k) {
    float* heard = &heard_(k, 0);
    std::copy_n(&block(k, 0), count, std::copy_n(heard + count, kept, heard));
    for (Index i = 0; i < frame_.size(); i += 4)
      simd::store(&frame_[i], load(heard + i) * load(&analysis_[i]));
    stft_.forward(&spectra_(k, 0), frame_.data());
  }
  if (masks) {
    measureVariances();
    measureEchoes();
    mask();
  }
  for (Index k = 0; k < block.rows(); ++k) {
    stft_.inverse(frame_.data(), &spectra_(k, 0));
    for (Index i = 0; i < count; ++i) {
      block(k, i) = overlap_(k, i) + synthesis_[i] * frame_[kept - count + i];
      overlap_(k, i) = synthesis_[count + i] * frame_[kept + i];
    }
  }
}

// A variance is the power within a bin of its frequency.
void LiveMask::measureVariances() {
  for (Index k = 0; k < spectra_.rows(); ++k) {
    float* power = &powers_(k, 1);
    for (Index f = 0; f < spectra_.cols(); f += 4)
      simd::store(power + f, Complexes::from(&spectra_(k, f)).power());
    for (Index f = 0; f < spectra_.cols(); f += 4)
      simd::store(&variances_(k, f),
                  load(power + f - 1) + load(power + f) + load(power + f + 1) + 1e-25F);
  }
}

// Echoes bound how far one source can fall below the others, so the mean depth of such falls gives
// their share of the power. The power that they have a share of is the recent one, as they linger.
void LiveMask::measureEchoes() {
  const Index n = spectra_.rows();
  frames_ = kKeepOfDepth * frames_ + 1;
  for (Index f = 0; f < spectra_.cols(); f += 4) {
    Floats total{};
    for (Index k = 0; k < n; ++k) total += load(&variances_(k, f));
    const Floats lingering = total + kKeepOfPower * (load(&lingering_[f]) - total);
    Floats depths = kKeepOfDepth * load(&depths_[f]);
    for (Index k = 0; k < n; ++k) depths += total / (load(&variances_(k, f)) + kDeepest * total);
    simd::store(&lingering_[f], lingering);
    simd::store(&depths_[f], depths);
    simd::store(&echoes_[f],
                static_cast<float>(n * n) * frames_ / depths * (lingering + kEarlyShare * total));
  }
}

// Wiener's filter for echoes of variance e, which give to other sources what they take from one:
// sₖ = gₖ (yₖ + Σ (1 − gⱼ) yⱼ / Σ gⱼ), where gₖ = vₖ / (vₖ + e).
void LiveMask::mask() {
  const Index n = spectra_.rows();
  for (Index f = 0; f < spectra_.cols(); f += 4) {
    const Floats echoes = load(&echoes_[f]);
    std::array<Floats, kMostRoomChannels> gains{};
    Floats gainSum{};
    Complexes taken;
    for (Index k = 0; k < n; ++k) {
      const Floats variance = load(&variances_(k, f));
      gainSum += gains[k] = variance / (variance + echoes) + 1e-12F;
      taken = taken.plus(Complexes::from(&spectra_(k, f)), {1 - gains[k]});
    }
    for (Index k = 0; k < n; ++k) {
      const Complexes y = Complexes::from(&spectra_(k, f));
      y.plus(taken, {1 / gainSum}).times(gains[k]).storeTo(&spectra_(k, f));
    }
  }
}

}  // namespace lf

#include "audio/recording.h"

#include <numeric>

#include "audio/clicks.h"
#include "linalg/simd.h"
#include "runtime/finite.h"

namespace lf {
namespace {

/// x ← gain (x − offset)
void shiftAndScale(float* x, Index count, float offset, float gain) {
  Index i = 0;
  for (; i + 4 <= count; i += 4) simd::store(x + i, gain * (simd::load(x + i) - offset));
  for (; i < count; ++i) x[i] = gain * (x[i] - offset);
}

/// Σ a b, or Σ a if there is no b.
double sumInDouble(const float* a, const float* b, Index count) {
  simd::Doubles sums{};
  Index i = 0;
  for (; i + 2 <= count; i += 2)
    sums += simd::loadAs<double>(a + i) * (b ? simd::loadAs<double>(b + i) : simd::splat(1.0));
  return simd::sum(sums) + (i < count ? static_cast<double>(a[i]) * (b ? b[i] : 1) : 0);
}

Indices firstIndices(Index count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

double shareOf(Index part, Index whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

Recording::Recording(Tracks tracks, double sampleRate, const Headway& headway)
    : tracks_(std::move(tracks)),
      kept_(firstIndices(tracks_.count)),
      sampleRate_(sampleRate),
      offsets_(channels(), 0),
      gains_(channels(), 1),
      covariance_(Matrix::Zero(channels(), channels())) {
  // A power of two, so that scaling changes no bit.
  scale_ = std::ldexp(1.0F, -std::clamp(std::ilogb(findPeak(headway.stage(0, 0.2))), -120, 120));
  survey(headway.stage(0.2, 1));
}

Blocks Recording::stretches() const {
  const Index most = (1 << 22) / channels();
  return {length(), divideRoundingUp(length(), divideRoundingUp(length(), most))};
}

float Recording::findPeak(const Headway& headway) const {
  float peak = 0;
  for (const Range stretch : stretches()) {
    const Rows<float> samples = read(stretch);
    for (Index i = 0; i < samples.size(); ++i) {
      const float sample = samples.data()[i];
      if (std::abs(sample) <= peak) continue;
      peak = std::abs(sample);
      if (std::isfinite(peak)) continue;
      refuse("non-finite", "Sample ", stretch.first + i % stretch.count, " of channel ",
             i / stretch.count, " is ", sample, ". Samples must be finite.");
    }
    headway.reach(shareOf(stretch.end(), length()));
  }
  return peak;
}

// The covariance is about each stretch's own mean.
void Recording::survey(const Headway& headway) {
  Vector means = Vector::Zero(channels());
  for (const Range stretch : stretches()) {
    Rows<float> samples = read(stretch);
    const auto centre = [&] {
      for (Index c = 0; c < channels(); ++c) {
        const double sum = sumInDouble(&samples(c, 0), nullptr, stretch.count);
        const auto mean = static_cast<float>(sum / static_cast<double>(stretch.count));
        shiftAndScale(&samples(c, 0), stretch.count, mean, 1);
        means[c] += mean * shareOf(stretch.count, length());
      }
    };
    centre();
    const std::vector<Range> clicks = removeClicks(samples, sampleRate_);
    for (const Range click : clicks) clicks_.push_back({stretch.first + click.first, click.count});
    if (!clicks.empty()) centre();
    for (Index a = 0; a < channels(); ++a) {
      for (Index b = 0; b <= a; ++b) {
        const double sum = sumInDouble(&samples(a, 0), &samples(b, 0), stretch.count);
        covariance_(b, a) = covariance_(a, b) += sum / static_cast<double>(length());
      }
    }
    headway.reach(shareOf(stretch.end(), length()));
  }
  for (Index c = 0; c < channels(); ++c) offsets_[c] = static_cast<float>(means[c]);
}

void Recording::matchGains() {
  constexpr int kMostDoublings = 12;  // A channel that is fainter still holds no sound.
  for (const Index c : kept_) {
    const int doublings = std::ilogb(2 * covariance_(0, 0) / covariance_(c, c)) >> 1;
    if (std::abs(doublings) <= kMostDoublings) gains_[c] = std::ldexp(1.0F, doublings);
  }
}

Rows<float> Recording::read(Range range) const {
  Rows<float> samples = Rows<float>::Zero(channels(), range.count);
  const Index first = std::max<Index>(range.first, 0);
  const Range inside{first, std::min(range.end(), length()) - first};
  for (Index c = 0; c < channels() && inside.count > 0; ++c) {
    float* to = &samples(c, first - range.first);
    const Index track = kept_[c];
    tracks_.read(track, inside, to);
    shiftAndScale(to, inside.count, offsets_[track] / scale_, gains_[track] * scale_);
  }
  for (const Range click : clicks_) {
    const Index start = std::max(click.first, range.first);
    const Index end = std::min(click.end(), range.end());
    if (start < end) bridge(samples, {start - range.first, end - start});
  }
  return samples;
}

FrameStarts Recording::spacedFrames(const Stft& stft, Index most) const {
  const Index hop = std::max(stft.length() / 2, length() / most);
  return {0, hop, std::max<Index>(length() - stft.length() + hop, 0) / hop};
}

void Recording::analyse(Stft& stft, FrameStarts starts,
                        const std::function<void(const Spectra&)>& use) const {
  Spectra spectra(channels(), stft.bins());
  for (Index t = 0; t < starts.count; ++t) {
    stft.analyse(spectra, read({starts.first + t * starts.hop, stft.length()}), 0);
    use(spectra);
  }
}

void Recording::write(Rows<float> sources) {
  if (energies_.size() == 0) energies_ = Vector::Zero(sources.rows());
  const Index count = pending_.cols();
  for (Index k = 0; k < pending_.rows(); ++k) {
    float* source = &pending_(k, 0);
    energies_[k] += sumInDouble(source, source, count);
    // The sources share the first channel's offset, so that they add up to it.
    shiftAndScale(source, count, -offsets_[0] / static_cast<float>(pending_.rows()), 1 / scale_);
    requireNoOverflow(std::isfinite(sumInDouble(source, nullptr, count)));
    tracks_.write(k, {written_, count}, source);
  }
  written_ += count;
  pending_ = std::move(sources);
}

Vector Recording::finish() {
  write({});
  kept_ = firstIndices(energies_.size());
  clicks_.clear();
  for (Index c = 0; c < channels(); ++c) std::tie(offsets_[c], gains_[c]) = std::pair(0.0F, 1.0F);
  return energies_;
}

}  // namespace lf

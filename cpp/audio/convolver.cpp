#include "audio/convolver.h"

#include "audio/complexes.h"

namespace lf {
namespace {

constexpr double kBlockSeconds = 0.011;
constexpr double kLatency = 0.0499;  // Seconds.

/// sum += a b, for signals i of a and j of b.
void addProduct(Rows<float>& sum, const Rows<float>& a, Index i, const Rows<float>& b, Index j) {
  const Index count = sum.cols();
  float* to = sum.data();
  const float* first = &a(2 * i, 0);
  const float* second = &b(2 * j, 0);
  for (Index f = 0; f < count; f += 4) {
    const auto at = [&](const float* real) {
      return Complexes{simd::load(real + f), simd::load(real + count + f)};
    };
    const Complexes total = at(to).plus(at(first), at(second));
    simd::store(to + f, total.real);
    simd::store(to + count + f, total.imag);
  }
}

}  // namespace

Convolver::Convolver(Index channels, double seconds, double sampleRate)
    : stft_(2 * kBlockSeconds, sampleRate),
      channels_(channels),
      block_(stft_.length() / 2),
      lookAhead_(static_cast<Index>(kLatency * sampleRate) - 2 * block_),
      parts_(divideRoundingUp(lookAhead_ + std::lround(seconds * sampleRate), block_)),
      input_(Rows<float>::Zero(channels, latency())),
      output_(Rows<float>::Zero(channels, block_)),
      fading_(output_),
      history_(Rows<float>::Zero(2 * channels * parts_, roundUp(stft_.bins(), 4))),
      filters_(Rows<float>::Zero(channels * history_.rows(), history_.cols())),
      next_(filters_),
      sum_(2, history_.cols()),
      spectrum_(Spectra::Zero(1, history_.cols())),
      frame_(stft_.length()),
      gains_(Demixing::Identity(channels, channels)) {}

void Convolver::exchange(Rows<float>& samples, Range columns) {
  for (Index c = 0; c < channels_; ++c) {
    std::copy_n(&samples(c, columns.first), columns.count, &input_(c, lookAhead_ + filled_));
    std::copy_n(&output_(c, filled_), columns.count, &samples(c, columns.first));
  }
  filled_ += columns.count;
}

void Convolver::setPart(Index entry, Index part, const float* taps) {
  frame_.setZero();
  for (Index i = 0; i < block_; ++i) frame_[i] = taps[i] / static_cast<float>(stft_.length());
  transform(next_, entry * parts_ + part, frame_.data());
}

Rows<float>& Convolver::finishBlock(const Demixing* fixedGains) {
  newest_ = (newest_ + parts_ - 1) % parts_;
  for (Index c = 0; c < channels_; ++c)
    transform(history_, c * parts_ + newest_, &input_(c, lookAhead_ - block_));
  render(output_);
  const bool changes = isCommitted_ || gains_ || fixedGains != nullptr;
  if (std::exchange(isCommitted_, false)) filters_.swap(next_);
  gains_ = fixedGains != nullptr ? std::optional(*fixedGains) : std::nullopt;
  if (changes) render(fading_);
  for (Index k = 0; k < channels_; ++k) {
    for (Index i = 0; i < block_ && changes; ++i) {
      const float share = static_cast<float>(i + 1) / static_cast<float>(block_);
      output_(k, i) += share * (fading_(k, i) - output_(k, i));
    }
    std::copy(&input_(k, block_), &input_(k, block_) + lookAhead_, &input_(k, 0));
  }
  filled_ = 0;
  return output_;
}

void Convolver::transform(Rows<float>& to, Index signal, const float* samples) {
  stft_.forward(spectrum_.data(), samples);
  for (Index f = 0; f < to.cols(); f += 4) Complexes::from(&spectrum_(0, f)).storeAt(to, signal, f);
}

void Convolver::render(Rows<float>& to) {
  to.setZero();
  for (Index k = 0; k < channels_; ++k) {
    if (gains_) {
      for (Index c = 0; c < channels_; ++c)
        simd::addScaled(&to(k, 0), static_cast<float>((*gains_)(k, c).real()), &input_(c, 0),
                        block_);
      continue;
    }
    sum_.setZero();
    for (Index i = 0; i < channels_ * parts_; ++i) {
      const Index past = i - i % parts_ + (newest_ + i) % parts_;
      addProduct(sum_, filters_, k * channels_ * parts_ + i, history_, past);
    }
    for (Index f = 0; f < sum_.cols(); f += 4) Complexes::at(sum_, 0, f).storeTo(&spectrum_(0, f));
    stft_.inverse(frame_.data(), spectrum_.data());
    std::copy_n(&frame_[block_], block_, &to(k, 0));
  }
}

}  // namespace lf

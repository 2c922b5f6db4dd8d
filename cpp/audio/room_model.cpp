#include "audio/room_model.h"

#include "linalg/conventions.h"
#include "linalg/simd.h"

namespace lf {
namespace {

constexpr double kBandHertz = 16;
constexpr double kGuidingHertz = 8000;
constexpr float kVarianceFloor = 1e-3F;  // Of the mean variance.
constexpr double kRidge = 1e-7;          // Of the power at that frequency.

/// Σ |yₖ|² over the bins.
void sumPower(Rows<float>& power, std::span<const Bin> bins) {
  power.setZero();
  for (const Bin& bin : bins) {
    for (Index k = 0; k < power.rows(); ++k) bin.addPower(power.row(k).data(), k, 1);
  }
}

}  // namespace

RoomModel::RoomModel(Index channels, Index sources, const Stft& stft, Index frames)
    : bins_(stft.bins(), Bin(channels, frames)),
      sources_(sources),
      binWidth_(stft.binWidth()),
      bands_{stft.bins(), std::max<Index>(2, std::lround(kBandHertz / binWidth_))},
      guidingCount_(binAt(kGuidingHertz) + 1),
      overall_(Rows<float>::Zero(channels, frames)),
      overallParts_(16, overall_),
      power_(Vector::Zero(stft.bins())),
      present_(Row<float>::Zero(frames)) {}

Index RoomModel::binAt(double hertz) const {
  return std::min<Index>(std::lround(hertz / binWidth_), std::ssize(bins_) - 1);
}

void RoomModel::setFrames(Index first, std::span<const Spectra> frames) {
  countFrames(first, frames);
  forEachBlock({power_.size(), 64}, [&](Range bins) { fillFrames(first, frames, bins); });
}

void RoomModel::countFrames(Index first, std::span<const Spectra> frames) {
  framesSeen_ = std::min(framesSeen_ + std::ssize(frames), overall_.cols());
  for (const Spectra& spectra : frames) present_[first++] = isSilent(spectra) ? 0 : 1;
}

void RoomModel::fillFrames(Index first, std::span<const Spectra> frames, Range bins) {
  const double share = 1 / static_cast<double>(framesSeen_);
  for (Index f = bins.first; f < bins.end(); ++f) {
    power_[f] *= 1 - share * static_cast<double>(frames.size());
    for (Index t = 0; t < std::ssize(frames); ++t) {
      bins_[f].setFrame(first + t, &frames[t](0, f), frames[t].cols());
      for (Index c = 0; c < channels(); ++c) power_[f] += share * std::norm(frames[t](c, f));
    }
  }
}

void RoomModel::forget(Index band, std::span<const Index> frames) {
  const std::complex<float> silence;
  for (const Index t : frames) {
    present_[t] = 0;
    for (Index f = bands_[band].first; f < bands_[band].end(); ++f)
      bins_[f].setFrame(t, &silence, 0);
  }
}

void RoomModel::setNoise(Index band, const Noise& noise) {
  for (Index f = bands_[band].first; f < bands_[band].end(); ++f)
    bins_[f].setNoise(noise.at(static_cast<double>(f) * binWidth_, 2 * (bands_.total - 1)));
}

void RoomModel::findPrincipalOutputs() {
  if (sources_ == channels()) return;
  forEachBlock({bands_.total, 64}, [&](Range band) {
    for (Index f = band.first; f < band.end(); ++f) bins_[f].findPrincipal(sources_);
  });
}

void RoomModel::measureOverall() {
  parallelFor(overallParts(), [&](Index part) { measurePart(part); });
  finishOverall();
}

void RoomModel::measurePart(Index part) {
  const Index first = part * guidingCount_ / overallParts();
  const Index end = (part + 1) * guidingCount_ / overallParts();
  sumPower(overallParts_[part], guidingBins().subspan(first, end - first));
}

void RoomModel::finishOverall() {
  overall_.setZero();
  for (const Rows<float>& part : overallParts_)
    simd::addScaled(overall_.data(), 1.0F, part.data(), part.size());
  presentCount_ = std::max(simd::dot(present_.data(), present_.data(), frames()), 1.0F);
  for (Index k = 0; k < channels(); ++k) overall_.row(k) *= 1 / meanOf(&overall_(k, 0));
  meanPower_ = power_.mean();
}

float RoomModel::meanOf(const float* powers) const {
  return simd::dot(powers, present_.data(), frames()) / presentCount_ + 1e-30F;
}

// With the noise taken off, the weaker eigenvalue λ₂ of two outputs' covariance is a hundredth of
// λ₁ if it holds only one sound's echoes, and a tenth for two talkers. It does not depend on W.
void RoomModel::measureVariety(Index part) {
  if (part == 0) variety_.setZero();
  for (Index f = binAt(500) + part; f < binAt(4000); f += 2 * overallParts()) {
    const Bin& bin = bins_[f];
    for (Index a = 0; a < sources_; ++a) {
      for (Index b = a + 1; b < sources_; ++b) {
        const auto white = PairCovariance::ofNoise(bin.demixing(), a, b, {1, 1, 1, 1});
        const auto noise = PairCovariance::ofNoise(bin.demixing(), a, b, bin.noise());
        const PairCovariance sums = bin.sumsOf(a, b);
        const double weaker = sums.multiplesOf(white);
        const double stronger = 1 / (white.multiplesOf(sums) + 1e-100);
        if (weaker <= 0) continue;
        variety_(a, b) +=
            static_cast<double>(f) * (weaker - presentCount_ * noise.multiplesOf(white));
        variety_(b, a) += static_cast<double>(f) * stronger;
      }
    }
  }
  if (part + 1 < overallParts()) return;
  double least = 1;
  for (Index a = 0; a < sources_; ++a) {
    for (Index b = a + 1; b < sources_; ++b)
      least = std::min(least, variety_(a, b) / (variety_(b, a) + 1e-100));
  }
  noiseShare_ = std::clamp(least / kVarietyOfEchoes - 1, 0.0, 1.0);
}

double RoomModel::shareOfNoiseInPower() const {
  double noise = 0;
  for (const Bin& bin : bins_) {
    for (const double variance : bin.noise()) noise += variance;
  }
  return noise / power_.sum();
}

// By quantiles, since the first and last frames are partly silence.
Index RoomModel::steadySources() const {
  Index steady = 0;
  for (Index k = 0; k < sources_; ++k) {
    const auto power = overall_.row(k);
    const Indices order = descendingOrder(power.transpose().cast<double>());
    const float upper = power[order[order.size() / 4]];
    const float lower = power[order[order.size() * 5 / 8]];
    steady += upper < 1.2F * lower ? 1 : 0;
  }
  return steady;
}

void RoomModel::weigh(Index band, float overallShare, float floor, Rows<float>& weights) const {
  const Index first = bands_[std::max<Index>(band - 1, 0)].first;
  const Index end = bands_[std::min(band + 1, bands_.count() - 1)].end();
  sumPower(weights, std::span(bins_).subspan(first, overallShare < 1 ? end - first : 0));
  // The background is taken to be steady, so that whatever swells and fades goes to a source.
  for (Index k = sources_; k < channels(); ++k)
    std::copy_n(present_.data(), frames(), &weights(k, 0));
  for (Index k = 0; k < sources_; ++k) {
    const float mean = meanOf(&weights(k, 0));
    double noise = 0;
    // Noise changes slowly with frequency, so every third one is enough.
    for (Index f = first; f < end && overallShare < 1; f += 3) noise += 3 * bins_[f].noiseIn(k);
    const float scale = (1 - overallShare) / mean;
    const float least = floor + scale * static_cast<float>(noise);
    for (Index t = 0; t < frames(); t += 4) {
      const simd::Floats variance =
          scale * simd::load(&weights(k, t)) + overallShare * simd::load(&overall_(k, t));
      simd::store(&weights(k, t), simd::load(&present_[t]) / (variance + least));
    }
  }
}

double RoomModel::update(Index band, float overallShare, bool withSpare, Rows<float>& weights) {
  weigh(band, overallShare, kVarianceFloor, weights);
  double change = 0;
  for (Index f = bands_[band].first; f < bands_[band].end(); ++f) {
    const double ridge = kRidge * (power_[f] + 1e-6 * meanPower_);
    for (Index a = 0; a < sources_; ++a) {
      for (Index b = a + 1; b < (withSpare ? channels() : sources_); ++b)
        change += bins_[f].update(a, b, weights, ridge, b < sources_ ? noiseShare_ : 0);
    }
  }
  return change;
}

double RoomModel::updateAll(float overallShare, bool withSpare) {
  measureOverall();
  const Blocks groups{bands_.count(), 8};
  Vector changes = Vector::Zero(groups.count());
  forEachBlockApart(groups, [&](Range group) {
    Rows<float> weights = makeScratch();
    for (Index band = group.first; band < group.end(); ++band)
      changes[group.first / groups.size] += update(band, overallShare, withSpare, weights);
  });
  return changes.sum() / static_cast<double>(bands_.total);
}

void RoomModel::reorder(Index band, const Order& order) {
  for (Index f = bands_[band].first; f < bands_[band].end(); ++f) bins_[f].reorder(order);
}

}  // namespace lf

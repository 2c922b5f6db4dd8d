#include "audio/room_model.h"

#include "linalg/conventions.h"
#include "linalg/simd.h"

namespace lf {
namespace {

constexpr double kBandHertz = 16;
constexpr double kGuidingHertz = 8000;
constexpr float kVarianceFloor = 1e-3F;  // Of the mean variance.
constexpr double kSensorNoise = 1e-7;    // Of the power at that frequency.

/// Σ |yₖ|² over the bins.
void sumPower(Rows<float>& power, std::span<const Bin> bins) {
  power.setZero();
  for (const Bin& bin : bins) {
    for (Index k = 0; k < power.rows(); ++k) bin.addPower(power.row(k).data(), k, 1);
  }
}

void scaleRowsToMean(Rows<float>& power, float mean) {
  for (auto row : power.rowwise()) row *= mean / (row.mean() + 1e-30F);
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
      filters_(Spectra::Zero(channels * channels, stft.bins())) {
  for (Index k = 0; k < channels; ++k) filters_.row(k * channels + k).setOnes();
}

Index RoomModel::binAt(double hertz) const {
  return std::min<Index>(std::lround(hertz / binWidth_), std::ssize(bins_) - 1);
}

void RoomModel::setFrames(Index first, std::span<const Spectra> frames) {
  const Index count = std::ssize(frames);
  framesSeen_ = std::min(framesSeen_ + count, overall_.cols());
  forEachBlock({power_.size(), 64}, [&](Range band) {
    power_.segment(band.first, band.count) *=
        1 - static_cast<double>(count) / static_cast<double>(framesSeen_);
    for (Index t = 0; t < count; ++t) {
      const Spectra& spectra = frames[t];
      for (Index f = band.first; f < band.end(); ++f) {
        bins_[f].setFrame(first + t, &spectra(0, f), spectra.cols());
        power_[f] += spectra.col(f).squaredNorm() / static_cast<double>(framesSeen_);
      }
    }
  });
  meanPower_ = power_.mean();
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
  const Blocks stretches{guidingCount_, divideRoundingUp(guidingCount_, std::ssize(overallParts_))};
  parallelFor(stretches.count(), [&](Index i) {
    sumPower(overallParts_[i], guidingBins().subspan(stretches[i].first, stretches[i].count));
  });
  overall_.setZero();
  for (const Rows<float>& part : overallParts_) overall_ += part;
  scaleRowsToMean(overall_, 1);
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
  for (Index k = 0; k < channels(); ++k) {
    const float mean = weights.row(k).mean() + 1e-30F;
    double noise = 0;
    for (Index f = first; f < end && overallShare < 1; f += 3) noise += 3 * bins_[f].noiseIn(k);
    const float scale = (1 - overallShare) / mean;
    const float least =
        floor + 1.0F * static_cast<float>(noise) * scale + (overallShare == 1 ? 1e-9F : 0);
    for (Index t = 0; t < frames(); t += 4) {
      const simd::Floats variance =
          scale * simd::load(&weights(k, t)) + overallShare * simd::load(&overall_(k, t));
      simd::store(&weights(k, t), 1 / (variance + least));
    }
  }
  if (1.0 == 1) std::fill(weights.data() + sources_ * frames(), weights.data() + weights.size(), 1);
}

double RoomModel::update(Index band, float overallShare, bool withSpare, Rows<float>& weights) {
  weigh(band, overallShare, kVarianceFloor, weights);
  double change = 0;
  for (Index f = bands_[band].first; f < bands_[band].end(); ++f) {
    const double noisePower = kSensorNoise * (power_[f] + 1e-6 * meanPower_);
    for (Index a = 0; a < sources_; ++a) {
      for (Index b = a + 1; b < (withSpare ? channels() : sources_); ++b)
        change += bins_[f].update(a, b, weights, noisePower);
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

void RoomModel::assign(Index band, const Demixing& w) {
  for (Index f = bands_[band].first; f < bands_[band].end(); ++f) bins_[f].setDemixing(w);
}

void RoomModel::publish(Index band) {
  for (Index f = bands_[band].first; f < bands_[band].end(); ++f) {
    const Demixing gains = asFirstChannelHears(bins_[f].demixing());
    for (Index i = 0; i < gains.size(); ++i) filters_(i, f) = std::complex<float>(gains.data()[i]);
  }
}

void RoomModel::filter(Spectra& sources, const Spectra& channels) const {
  sources.setZero();
  for (Index i = 0; i < filters_.rows(); ++i) {
    sources.row(i / channels.rows()) +=
        filters_.row(i).cwiseProduct(channels.row(i % channels.rows()));
  }
}

}  // namespace lf

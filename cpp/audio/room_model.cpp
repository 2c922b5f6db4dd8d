#include "audio/room_model.h"

#include "linalg/conventions.h"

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

RoomModel::RoomModel(Index channels, Index bins, Index frames, double binWidth)
    : bins_(bins, Bin(channels, frames)),
      bands_{bins, std::max<Index>(2, std::lround(kBandHertz / binWidth))},
      guidingCount_(std::min<Index>(bins, std::lround(kGuidingHertz / binWidth) + 1)),
      overall_(Rows<float>::Zero(channels, frames)),
      overallParts_(16, overall_),
      power_(Vector::Zero(bins)),
      filters_(Spectra::Zero(channels * channels, bins)) {
  for (Index k = 0; k < channels; ++k) filters_.row(k * channels + k).setOnes();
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
  for (const auto power : overall_.rowwise()) {
    const Indices order = descendingOrder(power.transpose().cast<double>());
    const float upper = power[order[order.size() / 4]];
    const float lower = power[order[order.size() * 5 / 8]];
    steady += upper < 1.2F * lower ? 1 : 0;
  }
  return steady;
}

double RoomModel::update(Index band, float overallShare, Rows<float>& weights) {
  const Range own = bands_[band];
  const Index first = bands_[std::max<Index>(band - 1, 0)].first;
  const Index end = bands_[std::min(band + 1, bands_.count() - 1)].end();
  sumPower(weights, std::span(bins_).subspan(first, overallShare < 1 ? end - first : 0));
  scaleRowsToMean(weights, 1 - overallShare);
  weights = (weights.array() + overallShare * overall_.array() + kVarianceFloor).inverse();
  double change = 0;
  for (Index f = own.first; f < own.end(); ++f) {
    change += bins_[f].update(weights, kSensorNoise * (power_[f] + 1e-6 * meanPower_));
  }
  return change;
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

#include "audio/room_model.h"

namespace lf {
namespace {

constexpr double kBandHertz = 16;
constexpr double kGuidingHertz = 8000;
constexpr float kVarianceFloor = 1e-3F;  // Of the mean variance.
constexpr double kSensorNoise = 1e-7;    // Of the power at that frequency.

/// Σ |yₖ|² over the bins, scaled so that its mean over the frames is `mean`.
void measurePower(Rows<float>& power, std::span<const Bin> bins, float mean) {
  power.setZero();
  for (Index k = 0; k < power.rows(); ++k) {
    for (const Bin& bin : bins) bin.addPower(power.row(k).data(), k, 1);
    power.row(k) *= mean / (power.row(k).mean() + 1e-30F);
  }
}

}  // namespace

RoomModel::RoomModel(Index channels, Index bins, Index frames, double binWidth)
    : bins_(bins, Bin(channels, frames)),
      bands_{bins, std::max<Index>(2, std::lround(kBandHertz / binWidth))},
      guidingCount_(std::min<Index>(bins, std::lround(kGuidingHertz / binWidth) + 1)),
      overall_(Rows<float>::Zero(channels, frames)),
      power_(Vector::Zero(bins)),
      filters_(Spectra::Zero(channels * channels, bins)) {
  for (Index k = 0; k < channels; ++k) filters_.row(k * channels + k).setOnes();
}

void RoomModel::setFrame(Index frame, const Spectra& spectra) {
  framesSeen_ = std::min(framesSeen_ + 1, static_cast<double>(overall_.cols()));
  const double share = 1 / framesSeen_;
  forEachBlock({spectra.cols(), 1024}, [&](Range band) {
    for (Index f = band.first; f < band.end(); ++f) {
      bins_[f].setFrame(frame, &spectra(0, f), spectra.cols());
      power_[f] += share * (spectra.col(f).squaredNorm() - power_[f]);
    }
  });
  meanPower_ = power_.mean();
}

void RoomModel::measureOverall() { measurePower(overall_, guidingBins(), 1); }

double RoomModel::update(Index band, float overallShare, Rows<float>& weights) {
  const Range own = bands_[band];
  const Index first = bands_[std::max<Index>(band - 1, 0)].first;
  const Index end = bands_[std::min(band + 1, bands_.count() - 1)].end();
  measurePower(weights, std::span(bins_).subspan(first, overallShare < 1 ? end - first : 0),
               1 - overallShare);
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

#include "audio/separate.h"

#include "audio/clicks.h"
#include "audio/demixing.h"
#include "audio/room.h"
#include "ica/ica.h"
#include "linalg/conventions.h"
#include "linalg/products.h"
#include "runtime/finite.h"
#include "signal/stft.h"
#include "stats/whitening.h"

namespace lf {
namespace {

void requireFiniteSamples(const Rows<float>& channels) {
  if (allFinite<float>(channels)) return;
  const float* bad = std::find_if(channels.data(), channels.data() + channels.size(),
                                  [](float sample) { return !std::isfinite(sample); });
  const Index at = bad - channels.data();
  throw Error("non-finite", text("Sample ", at % channels.cols(), " of channel ",
                                 at / channels.cols(), " is ", *bad, ". Samples must be finite."));
}

// The bar is far above rounding in float: a mono recording saved as 16-bit stereo has channels
// that differ by dither alone.
void requireDifferentChannels(const Rows<float>& channels) {
  const Index count = channels.rows();
  const Moments moments = momentsOfMadeRows(channels.cols(), count, [&](Range range) -> Matrix {
    return channels.middleCols(range.first, range.count).transpose().cast<double>();
  });
  const std::string why =
      " Separation works on the differences between microphones, so it needs two"
      " different channels, and one more for each further source.";
  const Vector variances = moments.covariance.diagonal();
  for (Index c = 0; c < count; ++c) {
    if (variances[c] > 1e-7 * variances.maxCoeff() && variances[c] > 0) continue;
    throw Error("rank", text("Channel ", c, " is silent.", why));
  }
  const Matrix correlation = moments.correlation();
  for (Index c = 0; c < count; ++c) {
    for (Index other = c + 1; other < count; ++other) {
      if (1 - square(correlation(c, other)) > 1e-6) continue;
      throw Error("rank",
                  text("Channels ", c, " and ", other,
                       " are the same signal, as in a mono recording saved as stereo.", why));
    }
  }
  constexpr double kSoundPrecision = 1.4e-4;  // Of 16 bits, at an ordinary level.
  const Index rank =
      Whitening({moments.count, moments.mean, moments.covariance, kSoundPrecision}).rank();
  if (rank < count)
    throw Error("rank",
                text("The ", count, " channels hold only ", rank, " different signals.", why));
}

/// Unmixing would amplify the channels' offsets. Returns the first one's.
float removeOffsets(Rows<float>& channels) {
  const Eigen::VectorXf offsets = channels.cast<double>().rowwise().mean().cast<float>();
  channels.colwise() -= offsets;
  return offsets[0];
}

/// Brings each channel to about the first one's level, by a power of two.
void matchGains(Rows<float>& channels) {
  const double first = channels.row(0).norm();
  for (auto channel : channels.rowwise())
    channel *= static_cast<float>(std::exp2(std::round(std::log2(first / channel.norm()))));
}

void warnOfClicks(Report& report, const Indices& clicks) {
  if (clicks.empty()) return;
  report.warn(
      "glitches",
      text("The sources leave out ", clicks.size(), clicks.size() > 1 ? " clicks" : " click",
           ", far above all other sound. The first is at sample ", clicks[0], "."));
}

Mixing detectMixing(const Rows<float>& channels, double sampleRate) {
  constexpr Index kMostFrames = 400;
  const Stft stft(0.064, sampleRate);
  const Index hop = std::max(stft.length() / 2, channels.cols() / kMostFrames);
  DelayEvidence evidence(channels.rows(), stft, 1);
  const Index frames = std::max<Index>(channels.cols() - stft.length() + hop, 0) / hop;
  analyseFrames(stft, channels, {0, hop, frames}, [&](Index, std::span<const Spectra> run) {
    for (const Spectra& spectra : run) evidence.add(spectra);
  });
  return evidence.score() > 1.7 ? Mixing::kRoom : Mixing::kInstantaneous;
}

/// ICA learns from the differences of successive samples. They are mixed by the same matrix, are
/// free of rumble and hum, and are further from Gaussian.
Rows<float> separateInstantaneous(const Rows<float>& channels, Seed seed, Report& report,
                                  const std::function<void(const Progress&)>& onProgress) {
  constexpr Index kMostSamples = 1 << 20;
  const Index stride = divideRoundingUp(channels.cols(), kMostSamples);
  const auto makeSteps = [&] {
    Rows<float> steps((channels.cols() - 1) / stride, channels.rows());
    for (Index c = 0; c < steps.cols(); ++c) {
      for (Index i = 0; i < steps.rows(); ++i)
        steps(i, c) = channels(c, i * stride + 1) - 0.9F * channels(c, i * stride);
    }
    return steps;
  };
  Observer<Ica> observer;
  if (onProgress) observer = [&](const Progress& progress, const auto&) { onProgress(progress); };
  const Fitted<Ica> fit = fitIca<float>(makeSteps(), makeSteps, {.seed = seed}, observer);
  report = fit.report;
  // Steps that ICA did not learn from are still in the sources, so nothing is left out.
  std::erase_if(report.warnings, [](const Warning& warning) { return warning.code == "glitches"; });
  const Rows<float> filters =
      (fit.model.loadings.row(0).asDiagonal() * fit.model.unmixing).cast<float>();
  return product<float>(filters, channels);
}

}  // namespace

Separation separate(Rows<float> channels, const SeparationOptions& options,
                    const std::function<void(const Progress&)>& onProgress) {
  requireFiniteSamples(channels);
  // A power of two, so that scaling changes no bit.
  const int exponent = std::clamp(std::ilogb(channels.cwiseAbs().maxCoeff()), -120, 120);
  channels *= std::ldexp(1.0F, -exponent);
  float offset = removeOffsets(channels);
  const Indices clicks = removeClicks(channels, options.sampleRate);
  if (!clicks.empty()) offset += removeOffsets(channels);
  requireDifferentChannels(channels);
  matchGains(channels);

  Separation result{{}, options.mixing, {}};
  if (result.mixing == Mixing::kAuto) result.mixing = detectMixing(channels, options.sampleRate);
  if (result.mixing == Mixing::kInstantaneous) {
    result.sources = separateInstantaneous(channels, options.seed, result.report, onProgress);
  } else if (channels.rows() <= kMostRoomChannels) {
    result.sources = separateInRoom(channels, options.sampleRate, result.report, onProgress);
  } else {
    throw Error("too-large", text("Separation in a room takes at most ", kMostRoomChannels,
                                  " channels, and got ", channels.rows(), "."));
  }
  channels = {};
  warnOfClicks(result.report, clicks);
  const Indices order = descendingOrder(result.sources.rowwise().squaredNorm().cast<double>());
  // So that the sources add up to the first channel.
  result.sources.array() += offset / static_cast<float>(order.size());
  result.sources =
      std::ldexp(1.0F, exponent) * result.sources(order, Eigen::placeholders::all).eval();
  requireNoOverflow(allFinite<float>(result.sources));
  return result;
}

}  // namespace lf

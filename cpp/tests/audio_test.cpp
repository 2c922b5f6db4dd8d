#include "audio/live.h"
#include "audio/separate.h"
#include "tests/support.h"

#ifdef LF_SANITIZE
extern "C" int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*,
                                                                  std::size_t),
                                                         void (*)(const volatile void*));
#endif

namespace lf::testing {
namespace {

constexpr double kSampleRate = 8000;

struct Scene {
  Rows<float> truths;
  Rows<float> channels;
};

/// Two bursty noises, each of which reaches its far microphone `delay` samples late.
Scene twoTalkers(Index length, Index delay) {
  Random random(1);
  Rows<float> sources(2, length + delay);
  for (auto source : sources.rowwise()) {
    double level = 0;
    for (Index t = 0; t < source.size(); ++t) {
      if (t % 1200 == 0) level = std::pow(random.uniform(), 3);
      source[t] = static_cast<float>(level * random.normal());
    }
  }
  Scene scene{Rows<float>(2, length), Rows<float>(2, length)};
  scene.truths << sources.row(0).tail(length), 0.7F * sources.row(1).head(length);
  scene.channels << scene.truths.colwise().sum(),
      0.6F * sources.row(0).head(length) + sources.row(1).tail(length);
  return scene;
}

/// The error's share of the power, in the better of the two orders.
double errorShare(const Rows<float>& sources, const Rows<float>& truths) {
  const Rows<float> swapped = truths.colwise().reverse();
  return std::min((sources - truths).squaredNorm(), (sources - swapped).squaredNorm()) /
         truths.squaredNorm();
}

Tracks tracksOf(Rows<float>& rows) {
  return {
      rows.rows(), rows.cols(),
      [&](Index c, Range range, float* to) { std::copy_n(&rows(c, range.first), range.count, to); },
      [&](Index c, Range range, const float* from) {
        std::copy_n(from, range.count, &rows(c, range.first));
      }};
}

TEST(Stft, GivesTheSignalBack) {
  const Rows<float> signal = Random(1).normals(1, 1001).cast<float>();
  Stft stft(0.03, kSampleRate);
  Spectra spectra(1, stft.bins());
  Rows<float> rebuilt = Rows<float>::Zero(1, signal.cols());
  for (Index start = -stft.length(); start < signal.cols(); start += stft.hop()) {
    stft.analyse(spectra, signal, start);
    stft.synthesize(rebuilt, spectra, start);
  }
  EXPECT_LT(largestDifference(rebuilt, signal), 1e-5);
}

TEST(Separate, TellsDelaysFromNoneAndUndoesBoth) {
  for (const Index delay : {0, 3}) {
    Scene scene = twoTalkers(32'000, delay);
    const Separation result = separate(tracksOf(scene.channels), {.sampleRate = kSampleRate}, {});
    EXPECT_EQ(result.mixing, delay == 0 ? Mixing::kInstantaneous : Mixing::kRoom);
    EXPECT_LT(errorShare(scene.channels, scene.truths), 0.05);
  }
}

TEST(LiveSeparator, SeparatesWithoutAllocating) {
  static std::size_t allocations = 0;
#ifdef LF_SANITIZE
  __sanitizer_install_malloc_and_free_hooks(
      [](const volatile void*, std::size_t) { ++allocations; }, [](const volatile void*) {});
#endif
  for (const Mixing mixing : {Mixing::kInstantaneous, Mixing::kAuto}) {
    Scene scene = twoTalkers(56'000, mixing == Mixing::kInstantaneous ? 0 : 3);
    LiveSeparator separator({.sampleRate = kSampleRate, .mixing = mixing});
    SCOPED_TRACE(static_cast<int>(mixing));
    const std::size_t before = allocations;
    separator.process(scene.channels, scene.channels.cols());
    EXPECT_EQ(allocations, before);
    const Index start = 48'000 - separator.latency();
    EXPECT_LT(errorShare(scene.channels.rightCols(8000), scene.truths.middleCols(start, 8000)),
              0.05);
  }
}

}  // namespace
}  // namespace lf::testing

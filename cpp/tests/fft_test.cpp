#include "signal/fft.h"

#include <gtest/gtest.h>

#include <numbers>

namespace lf {
namespace {

TEST(RealFft, MeetsTheDefinitionAndComesBackAtEveryRadix) {
  for (const Index length : {32, 48, 80, 128, 144, 240, 400}) {
    std::vector<float> signal(length);
    for (Index t = 0; t < length; ++t) signal[t] = std::sin(static_cast<float>(t * t + 1));
    RealFft fft(length);
    std::vector<std::complex<float>> spectrum(length / 2 + 1);
    fft.forward(spectrum.data(), signal.data());
    const double step = -2 * std::numbers::pi / static_cast<double>(length);
    for (Index k = 0; k <= length / 2; ++k) {
      std::complex<double> sum;
      for (Index t = 0; t < length; ++t)
        sum += double{signal[t]} * std::polar(1.0, step * static_cast<double>(k * t));
      EXPECT_LT(std::abs(sum - std::complex<double>(spectrum[k])), 1e-4) << length << " " << k;
    }
    std::vector<float> back(length);
    fft.inverse(back.data(), spectrum.data());
    for (Index t = 0; t < length; ++t)
      EXPECT_NEAR(back[t] / static_cast<float>(length), signal[t], 1e-5);
  }
}

}  // namespace
}  // namespace lf

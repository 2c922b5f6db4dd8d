#include "ica/ica.h"

#include "tests/support.h"

namespace lf::testing {
namespace {

template <class T>
void expectContrastsMatch(double tolerance) {
  const std::vector<T> inputs{-300, -4, T(-0.3), 0, T(1e-4), T(0.8), 9};
  for (const Contrast contrast : {Contrast::kLogcosh, Contrast::kExp}) {
    std::vector<T> y = inputs;
    y.resize(8);
    std::vector<T> slopes(8);
    const ContrastSums sums = applyContrast(contrast, y.data(), slopes.data(), 7);
    const bool logcosh = contrast == Contrast::kLogcosh;
    double value = 0;
    double slope = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const double x = inputs[i];
      const double bell = std::exp(-x * x / 2);
      EXPECT_NEAR(y[i], logcosh ? std::tanh(x) : x * bell, tolerance);
      value += logcosh ? std::log(std::cosh(x)) : 1 - bell;
      slope += logcosh ? 1 - square(std::tanh(x)) : (1 - x * x) * bell;
    }
    EXPECT_NEAR(sums.value, value, tolerance * value);
    EXPECT_NEAR(sums.slope, slope, 4 * tolerance);
  }
}

TEST(Contrast, MatchesTheStandardLibrary) {
  expectContrastsMatch<float>(5e-7);
  expectContrastsMatch<double>(1e-12);
}

TEST(Ica, UnmixesFlatAndSpikySourcesByEveryAlgorithm) {
  Random random(1);
  Matrix sources(20'003, 3);
  for (auto row : sources.rowwise()) {
    row << random.uniform(), random.exponential() - random.exponential(), random.uniform();
  }
  const Matrix mixing = random.normals(3, 3);
  const Matrix x = rowProducts<double>(sources, mixing);
  for (const IcaOptions& options :
       {IcaOptions{}, IcaOptions{.algorithm = IcaAlgorithm::kFastIca, .deflation = true},
        IcaOptions{.algorithm = IcaAlgorithm::kPicard},
        IcaOptions{.algorithm = IcaAlgorithm::kInfomax}}) {
    const auto read = [&]() -> Rows<float> { return x.cast<float>(); };
    const auto [model, report] = fitIca<float>(read(), read, options, {});
    EXPECT_TRUE(report.converged);
    EXPECT_LT(amariDistance(model.unmixing, mixing * Vector{{0.29, 1.41, 0.29}}.asDiagonal()),
              0.02);
  }
}

}  // namespace
}  // namespace lf::testing

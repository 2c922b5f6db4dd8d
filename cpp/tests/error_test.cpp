#include "runtime/error.h"

#include <gtest/gtest.h>

#include <array>
#include <cstdio>

#include "runtime/random.h"

namespace lf {
namespace {

TEST(Messages, WriteNumbersAsPrintfDoes) {
  std::vector<double> values{0, 1, -1, 1000, 9999.6, 1e4, 1e-4, 0.99999, 1e308, 5e-324, kInfinity};
  Random random(1);
  for (int i = 0; i < 2000; ++i) values.push_back(random.normal() * std::exp(10 * random.normal()));
  for (const double value : values) {
    std::array<char, 32> expected{};
    ASSERT_GT(std::snprintf(expected.data(), expected.size(), "%.4g", value), 0);
    EXPECT_EQ(wordsFor(value), expected.data());
  }
}

}  // namespace
}  // namespace lf

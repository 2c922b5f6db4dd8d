#include <algorithm>

#include "nmf/fit.h"
#include "tests/support.h"

namespace lf::testing {
namespace {

SparseRows<double> compressed(const Matrix& x) {
  SparseRows<double> rows{.cols = x.cols()};
  for (Index i = 0; i < x.rows(); ++i) {
    for (std::int32_t j = 0; j < x.cols(); ++j) {
      if (x(i, j) == 0) continue;
      rows.values.push_back(x(i, j));
      rows.indices.push_back(j);
    }
    rows.rowOffsets.push_back(static_cast<std::int32_t>(rows.nonzeros()));
  }
  return rows;
}

// The sizes fill no vector and no block evenly.
TEST(Nmf, EndsAtTheObjectiveOfItsCodesForEveryKindOfTable) {
  const Matrix x = factorData(301, 13, 3).cwiseMax(0);
  const Matrix gappy = withGaps(x, 0.1);
  for (const NmfLoss loss : {NmfLoss::kSquared, NmfLoss::kPoisson}) {
    const NmfOptions options{.nComponents = 5, .loss = loss, .lambda = 0.1};
    const auto check = [&](const auto& rows) {
      const auto [model, report] = fitNmf(NonnegativeTable(rows), options, {});
      EXPECT_TRUE(std::ranges::is_sorted(report.trace, std::greater{}));
      EXPECT_GE(model.loadings.minCoeff(), 0);
      EXPECT_NEAR(model.encode(rows).objective / 301 / report.trace.back(), 1, 1e-3);
    };
    check(x);
    check(gappy);
    check(compressed(x));
  }
}

}  // namespace
}  // namespace lf::testing

#include <algorithm>

#include "sparse/learning.h"
#include "tests/support.h"

namespace lf::testing {
namespace {

TEST(Lasso, MeetsItsOptimalityConditionsWithGapsAndLargeActiveSets) {
  Random random(1);
  const Matrix atoms = random.normals(90, 41).rowwise().normalized();
  const Matrix x = withGaps(random.normals(12, 41), 0.03);
  for (const double lambda : {0.01, 0.8}) {
    const Codes<double> codes = Coder<double>(atoms, {.lambda = lambda}, x.rows()).encode(x).codes;
    const Matrix correlations = rowProducts<double>(residualsOf<double>(x, codes, atoms), atoms);
    EXPECT_LT(correlations.cwiseAbs().maxCoeff(), lambda + 1e-10);
    for (Index i = 0; i < x.rows(); ++i) {
      codes.forEachInRow(i, [&](Index atom, double value) {
        EXPECT_NEAR(correlations(i, atom), std::copysign(lambda, value), 1e-10);
      });
    }
  }
}

TEST(Omp, RecoversAPlantedCode) {
  const Matrix atoms = Random(2).normals(50, 30);
  const Matrix x = 2 * atoms.row(7) - atoms.row(41);
  const Codes<double> codes =
      Coder<double>(atoms, {.method = CodingMethod::kOmp}, 1).encode(x).codes;
  ASSERT_EQ(codes.indices, (std::vector<std::int32_t>{7, 41}));
  EXPECT_NEAR(codes.values[0], 2, 1e-12);
}

TEST(DictionaryLearning, InBatchNeverRaisesTheObjective) {
  const LearningOptions options{.method = LearningMethod::kBatch, .maxIterations = 15};
  const Report report =
      learnDictionary<double>(withGaps(factorData(150, 5, 3), 0.1), options, {}).report;
  EXPECT_TRUE(std::ranges::is_sorted(report.trace, std::greater{}));
  EXPECT_LT(report.trace.back(), 0.95 * report.trace.front());
}

}  // namespace
}  // namespace lf::testing

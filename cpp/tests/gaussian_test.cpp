#include <algorithm>

#include "factors/factor_analysis.h"
#include "gaussian/inference.h"
#include "gaussian/ppca.h"
#include "gaussian/squarem.h"
#include "gaussian/unrestricted.h"
#include "pca/pca.h"
#include "sfa/sfa.h"
#include "tests/support.h"

namespace lf::testing {
namespace {

TEST(Posterior, MatchesTheWorkedExample) {
  const auto model =
      GaussianModel::uncorrelated(Vector::Zero(3), Matrix{{2}, {1}, {-1}}, Vector{{0.5, 1, 0.25}});
  const Matrix x{{3, 1, -1}, {3, NAN, NAN}};
  EXPECT_LT(largestDifference(factorScores<double>(model, x, Scores::kRegression),
                              Matrix{{17.0 / 14}, {12.0 / 9}}),
            1e-15);
  EXPECT_NEAR(posteriorCovariance(model, x)(0, 0), 1.0 / 14, 1e-16);
}

TEST(Pca, LosesTheDroppedEigenvaluesOnEveryRoute) {
  for (const auto& [rows, cols] : {std::pair<Index, Index>{60, 7}, {7, 500}, {400, 390}}) {
    const Matrix x = factorData(rows, cols, 3);
    const Pca pca = fitPca<double>(x, {.nComponents = 2}).model;
    const double total = summarizeColumns<double>(x).variance.sum();
    EXPECT_NEAR(pca.squaredError(x) / x.rows() / total, 1 - pca.explainedVarianceRatio.sum(),
                1e-12);
    const Pca single = fitPca<float>(x.cast<float>(), {.nComponents = 2}).model;
    EXPECT_LT(largestDifference(single.explainedVarianceRatio, pca.explainedVarianceRatio), 1e-5);
  }
}

TEST(Ppca, NeverLowersTheLikelihoodOfRowsWithGaps) {
  const Matrix x = withGaps(factorData(200, 7, 2), 0.3);
  const auto [model, report] = fitPpca<double>(x, {}, {});
  EXPECT_EQ(model.loadings.cols(), 2);
  EXPECT_TRUE(report.converged && std::ranges::is_sorted(report.trace));
  EXPECT_NEAR(report.trace.back(), logLikelihoods<double>(model.distribution(), x).mean(), 1e-10);
}

TEST(Squarem, DoesNotTakeANanStepForAMaximum) {
  const auto endOf = [](double leastValid) {
    const auto step = [&](const Vector& p) {
      return EmStep{p[0] < leastValid ? NAN : -p.squaredNorm(), 0.9 * p};
    };
    return accelerateEm({step}, Vector::Ones(1), {1000, 1e-9}).termination;
  };
  EXPECT_EQ(endOf(-1), Termination::kTolerance);
  EXPECT_EQ(endOf(0.5), Termination::kStalled);
}

// With only the second column incomplete, the maximum has a closed form (Anderson 1957).
TEST(UnrestrictedMoments, AreTheRegressionEstimateForMonotoneGaps) {
  Matrix x = factorData(100, 2, 1);
  x.col(1).tail(40).setConstant(NAN);
  const Moments complete = momentsOf<double>(x.topRows(60));
  const double slope = complete.covariance(0, 1) / complete.covariance(0, 0);
  const Moments estimate = unrestrictedMoments<double>(x, summarizeObserved<double>(x))
                               .value_or(EstimatedMoments{complete})
                               .moments;
  EXPECT_NEAR(estimate.mean[1], complete.mean[1] + slope * (x.col(0).mean() - complete.mean[0]),
              1e-5);
  EXPECT_EQ(estimate.count, 100);
}

TEST(FactorAnalysis, ReachesOneLikelihoodByEverySolverAndRotation) {
  const Matrix x = factorData(300, 8, 2);
  const double best = fitFactors<double>(x, {}, {}).report.trace.back();
  for (const Rotation rotation :
       {Rotation::kQuartimax, Rotation::kPromax, Rotation::kOblimin, Rotation::kGeomin}) {
    const FactorOptions options{
        .nComponents = 2, .method = Extraction::kEm, .rotation = {rotation}};
    EXPECT_NEAR(
        logLikelihoods<double>(fitFactors<double>(x, options, {}).model.distribution, x).mean(),
        best, 1e-6);
  }
  const FactorModel minres =
      fitFactors<double>(withGaps(x, 0.1), {.method = Extraction::kMinres}, {}).model;
  EXPECT_LT(minres.fitIndices.srmr.value_or(1), 0.02);
  EXPECT_EQ(fitFactors<double>(factorData(12, 60, 1), {}, {}).model.distribution.components(), 1);
}

TEST(Sfa, GivesWhiteFeaturesAcrossSeamsAndLags) {
  const Matrix x = factorData(600, 2, 1);
  const SfaOptions options{
      .nComponents = 3, .degree = 2, .lags = 1, .sequenceLengths = {1, 299, 2, 298}};
  const Matrix features =
      fitSfa<double>(x, options).model.transform<double>(x, options.sequenceLengths);
  EXPECT_EQ(features.rows(), 596);
  EXPECT_LT(largestDifference(momentsOf<double>(features).covariance, Matrix::Identity(3, 3)),
            1e-10);
}

}  // namespace
}  // namespace lf::testing

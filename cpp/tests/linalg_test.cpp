#include <numbers>
#include <thread>

#include "factors/rmsea.h"
#include "linalg/lanczos.h"
#include "linalg/lbfgs.h"
#include "linalg/small_inverse.h"
#include "linalg/tridiagonal.h"
#include "stats/distributions.h"
#include "stats/whitening.h"
#include "tests/support.h"

namespace lf::testing {
namespace {

template <class T>
void expectProductsMatch(Index m, Index depth, Index n) {
  Random random(1);
  const Matrix a = random.normals(m, depth);
  const Matrix b = random.normals(depth, n);
  const Matrix expected = a.lazyProduct(b);
  const double tolerance = 500 * kEpsilon<T> * std::sqrt(depth);
  const Rows<T>& left = a.cast<T>();
  const Rows<T>& right = b.cast<T>();
  EXPECT_LT(largestDifference(product<T>(left, right), expected), tolerance);
  EXPECT_LT(largestDifference(rowProducts<T>(left, right.transpose()), expected), tolerance);

  Rows<T> gram = Rows<T>::Zero(n, n);
  addGram<T>(gram, right);
  mirrorLower(gram);
  EXPECT_LT(largestDifference(gram, Matrix(b.transpose().lazyProduct(b))), tolerance);

  Row<T> row = Row<T>::Zero(n);
  addCombination<T>(row.data(), left.data(), right);
  EXPECT_LT(largestDifference(row, expected.row(0)), tolerance);
}

TEST(Products, MatchThePlainProductAtEveryEdgeOfATile) {
  for (const Index m : {1, 3, 4, 18}) {
    for (const Index depth : {1, 2, 7, 259}) {
      for (const Index n : {1, 5, 8, 37}) {
        expectProductsMatch<float>(m, depth, n);
        expectProductsMatch<double>(m, depth, n);
      }
    }
  }
}

TEST(Moments, AreAccurateFarFromZeroAndMerge) {
  const Matrix x = factorData(700, 5, 2);
  const Matrix centred = x.rowwise() - x.colwise().mean();
  const Matrix expected = centred.transpose().lazyProduct(centred) / 700;
  const Matrix far = x.array() + 1e9;
  EXPECT_LT(largestDifference(momentsOf<double>(far).covariance, expected), 1e-7);
  const Moments merged =
      merge(momentsOf<double>(x.topRows(1)), momentsOf<double>(x.bottomRows(699)));
  EXPECT_LT(largestDifference(merged.covariance, expected), 1e-13);
}

TEST(Whitening, KeepsAColumnInOtherUnitsAndDropsACopy) {
  Matrix x = factorData(200, 5, 2);
  x.col(0) *= 1e9;
  x.col(4) = 3 * x.col(1);
  const Moments moments = momentsOf<double>(x);
  const Whitening whitening(moments);
  EXPECT_EQ(whitening.redundantColumns, (Indices{1, 4}));
  const Matrix covariance =
      rowProducts<double>(product<double>(whitening.whiten, moments.covariance), whitening.whiten);
  EXPECT_LT(largestDifference(covariance, Matrix::Identity(4, 4)), 1e-10);
}

TEST(Lanczos, FindsTheLeadingEigenpairsOrSaysThatItCannot) {
  const Index size = 300;
  Vector spectrum = Vector::LinSpaced(size, 1, size).cwiseInverse();
  const auto apply = [&](const Matrix& rows) -> Matrix { return rows * spectrum.asDiagonal(); };
  const Eigenpairs pairs = lanczos(apply, size, 3, 1e-11, 60).value_or(Eigenpairs{});
  ASSERT_EQ(pairs.values.size(), 3);
  EXPECT_LT(largestDifference(pairs.values, spectrum.head(3)), 1e-13);
  EXPECT_FALSE(lanczos(apply, size, 3, 1e-11, 4));
}

TEST(SymmetricEigen, GivesAFewPairsForAnySpectrum) {
  const Index size = 90;
  const Vector steps = Vector::LinSpaced(size, 0, size - 1);
  const std::vector<Vector> spectra{-steps,
                                    (-0.4 * steps).array().exp(),
                                    (steps.array() < 7).cast<double>(),
                                    -(steps / 10).array().floor(),
                                    Vector::Ones(size) - 1e-15 * steps,
                                    Vector::Zero(size)};
  Random random(5);
  for (const Matrix& turn :
       {randomOrthonormalRows(size, size, random), Matrix(Matrix::Identity(size, size))}) {
    for (const Vector& spectrum : spectra) {
      const Matrix a = product<double>(turn.transpose(), spectrum.asDiagonal() * turn);
      const auto [values, vectors] = symmetricEigen(a, 40);
      const double tolerance = 1e-13 * std::max(1.0, spectrum.lpNorm<Eigen::Infinity>());
      EXPECT_LT(largestDifference(values, spectrum.head(40)), tolerance);
      EXPECT_LT(
          largestDifference(product<double>(vectors, a), Matrix(values.asDiagonal() * vectors)),
          tolerance);
      EXPECT_LT(largestDifference(rowProducts<double>(vectors, vectors), Matrix::Identity(40, 40)),
                1e-12);
    }
  }
}

TEST(Tridiagonal, HasTheSinesOfTheSecondDifferenceAndRefusesAWrongValue) {
  const Index size = 30;
  const Tridiagonal matrix{Vector::Zero(size), Vector::Ones(size - 1)};
  const double angle = std::numbers::pi / (size + 1);
  const Row<double> sine = (angle * Row<double>::LinSpaced(size, 1, size)).array().sin();
  const Matrix found =
      eigenvectorsFor(matrix, Vector{{2 * std::cos(angle)}}).value_or(Matrix::Zero(1, size));
  EXPECT_LT(largestDifference(found.cwiseAbs(), sine.normalized()), 1e-13);
  EXPECT_FALSE(eigenvectorsFor(matrix, Vector{{2.0}}));
}

TEST(SmallInverse, GivesTheInverseAndItsLogDeterminant) {
  Matrix a{{4, 2, 0}, {2, 5, 1}, {0, 1, 3}};
  const Matrix original = a;
  EXPECT_NEAR(invertInPlace(a.data(), 3, 3), std::log(44), 1e-14);
  EXPECT_LT(largestDifference(product<double>(a, original), Matrix::Identity(3, 3)), 1e-15);
  Matrix indefinite{{1, 2}, {2, 1}};
  EXPECT_FALSE(std::isfinite(invertInPlace(indefinite.data(), 2, 2)));
}

template <class T>
void expectInverse(Index size, Index stride) {
  const Matrix root = Random(2).normals(size, 3 * size);
  const Matrix a = rowProducts<double>(root, root);
  Rows<T> padded = Rows<T>::Zero(size, stride);
  padded.leftCols(size) = a.cast<T>();
  EXPECT_NEAR(invertInPlace(padded.data(), size, stride), invert(a).logDeterminant, 1e-4);
  EXPECT_LT(largestDifference(padded.leftCols(size), invert(a).matrix), 100 * kEpsilon<T>);
}

TEST(SmallInverse, HoldsWhereverThePivotLiesInAVector) {
  for (Index size = 1; size < 12; ++size) {
    expectInverse<double>(size, size);
    expectInverse<float>(size, size);
    expectInverse<float>(size, roundUp(size, 4));
  }
}

TEST(Lbfgs, SolvesRosenbrockWithAndWithoutABound) {
  const auto rosenbrock = [](const Vector& p) {
    const double valley = p[1] - square(p[0]);
    return Slope{square(1 - p[0]) + 100 * square(valley),
                 Vector{{2 * (p[0] - 1) - 400 * p[0] * valley, 200 * valley}}};
  };
  const Vector start{{-1.2, 0.4}};
  EXPECT_LT(
      largestDifference(minimizeInBox({rosenbrock}, start, {1000, 1e-9}).point, Vector::Ones(2)),
      1e-6);
  const Minimum bounded = minimizeInBox({rosenbrock, -2, 0.5}, start, {1000, 1e-9});
  EXPECT_LT(largestDifference(bounded.point, Vector{{0.5, 0.25}}), 1e-6);
}

TEST(Lbfgs, DoesNotTakeAFailedLineSearchForAMinimum) {
  const auto endOf = [](const std::function<Slope(const Vector&)>& evaluate) {
    return minimizeInBox({evaluate}, Vector::Ones(2), {1000, 1e-9}).termination;
  };
  EXPECT_EQ(endOf([](const Vector& p) { return Slope{p.squaredNorm(), 2 * p}; }),
            Termination::kTolerance);
  EXPECT_EQ(endOf([](const Vector& p) { return Slope{p.squaredNorm(), -2 * p}; }),
            Termination::kStalled);
  EXPECT_EQ(endOf([](const Vector& p) { return Slope{p[0] < 0.5 ? NAN : p.squaredNorm(), 2 * p}; }),
            Termination::kStalled);
}

TEST(Distributions, HaveTheirKnownValues) {
  EXPECT_NEAR(chiSquareTail(3, 2), std::exp(-1.5), 1e-14);
  EXPECT_NEAR(chiSquareTail(100'400, 100'000), chiSquareTail(100'401, 100'001), 1e-5);
  // With one degree of freedom X = (Z + √λ)², and Z passes 1.6449 one time in twenty.
  EXPECT_NEAR(rmseaInterval(square(10 + 1.6448536), 1, 1)[0], 10, 2e-3);
  EXPECT_NEAR(rmseaInterval(square(200 + 1.6448536), 1, 1)[0], 200, 2e-3);
}

TEST(Random, ChiSquareHasItsMean) {
  Random random(3);
  double sum = 0;
  for (int i = 0; i < 20'000; ++i) sum += random.chiSquare(1);
  EXPECT_NEAR(sum / 20'000, 1, 0.03);
}

TEST(ParallelLoop, ChangesNoBitAndCarriesErrorsBack) {
  const Matrix x = factorData(9000, 20, 3);
  const Moments alone = momentsOf<double>(x);
  std::thread first(helpWithLoops);
  std::thread second(helpWithLoops);
  for (int run = 0; run < 5; ++run)
    EXPECT_TRUE(momentsOf<double>(x).covariance == alone.covariance);
  for (const Index count : {2, 3, 100}) {
    Indices visits(count);
    parallelFor(count, [&](Index i) { ++visits[i]; });
    forEachBlockApart({count, 1}, [&](Range range) { ++visits[range.first]; });
    EXPECT_EQ(visits, Indices(count, 2));
  }
  const auto failing = [](Index i) {
    if (i == 40) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (i >= 40) throw Error(i == 40 ? "rank" : "shape", "from a loop");
  };
  EXPECT_EQ(errorCode([&] { parallelFor(100, failing); }), "rank");
  dismissHelpers();
  first.join();
  second.join();
}

}  // namespace
}  // namespace lf::testing

// In the manner of ROBPCA (Hubert, Rousseeuw and Vanden Branden 2005). Rows that lie far out along
// some direction are barred. Of the rest the least outlying are a core, which grows by every row
// that its fit finds usual. Here the directions lie among the whitened scores, and are turned
// towards skewness. That finds a tight cluster of wild rows, which least determinants are drawn to.
#include "pca/robust.h"

#include <algorithm>
#include <string_view>

#include "linalg/products.h"
#include "linalg/simd.h"
#include "pca/outlier_laws.h"
#include "runtime/finite.h"

namespace lf {
namespace {

constexpr Index kRowsAtOnce = 4096;

/// What the search needs of the rows, whatever their precision. Counts are of rows from the top.
class RowSet {
 public:
  virtual ~RowSet() = default;
  [[nodiscard]] virtual PrincipalAxes fit(Index count, const AxesRequest& request) const = 0;
  [[nodiscard]] virtual OutlierLaws laws(Index count, const PrincipalAxes& axes) const = 0;
  [[nodiscard]] virtual RowDistances distances(Range rows, const PrincipalAxes& axes) const = 0;
  virtual void swap(Index a, Index b) = 0;
};

template <class T>
class RowsOf : public RowSet {
 public:
  explicit RowsOf(Rows<T>& x) : x_(x) {}
  [[nodiscard]] PrincipalAxes fit(Index count, const AxesRequest& request) const override {
    return principalAxes<T>(x_.topRows(count), request);
  }
  [[nodiscard]] OutlierLaws laws(Index count, const PrincipalAxes& axes) const override {
    return outlierLaws<T>(axes, axes.rank, x_.topRows(count));
  }
  [[nodiscard]] RowDistances distances(Range rows, const PrincipalAxes& axes) const override {
    return RowDistances::of<double, T>(x_.middleRows(rows.first, rows.count), axes, axes.rank);
  }
  void swap(Index a, Index b) override {
    for (Index j = 0; j < x_.cols(); ++j) std::swap(x_(a, j), x_(b, j));
  }

 private:
  Rows<T>& x_;
};

double orderStatistic(Vector values, Index place) {
  std::nth_element(values.data(), values.data() + place, values.data() + values.size());
  return values[place];
}

/// The mean and deviation of the values near their median. The median distance alone would not do:
/// a cluster far out raises it by half, and one at the centre lowers it by a third.
std::pair<double, double> centreAndSpread(const double* values, Index count) {
  constexpr double kReach = 2.5;        // In deviations.
  constexpr double kSpreadKept = 0.95;  // The deviation of a normal law within that reach.
  Vector distances = Eigen::Map<const Vector>(values, count);
  double centre = orderStatistic(distances, count / 2);
  for (double& distance : distances) distance = std::abs(distance - centre);
  double spread = 1.48 * orderStatistic(distances, count / 2);
  for (int pass = 0; pass < 2; ++pass) {
    double near = 0;
    double sum = 0;
    double squares = 0;
    for (Index i = 0; i < count; ++i) {
      const double offset = values[i] - centre;
      if (std::abs(offset) > kReach * spread + 1e-9) continue;
      ++near;
      sum += offset;
      squares += square(offset);
    }
    centre += sum / near;
    spread = std::sqrt(std::abs(squares / near - square(sum / near))) / kSpreadKept;
  }
  // A spread from few values may be far too small.
  return {centre, std::max(spread, 1e-9) * (1 + 10 / static_cast<double>(count))};
}

/// Raises each row's outlyingness to its distance, in deviations, along each of these projections.
void addProjections(double* outlyingness, const Matrix& projections) {
  constexpr Index kEnoughValues = 1024;
  const Index count = projections.cols();
  for (Index p = 0; p < projections.rows(); ++p) {
    const double* values = &projections(p, 0);
    const auto [centre, spread] = centreAndSpread(values, std::min(count, kEnoughValues));
    const double factor = 1 / spread;
    for (Index i = 0; i < count; ++i)
      outlyingness[i] = simd::larger(outlyingness[i], factor * std::abs(values[i] - centre));
  }
}

void addOutlyingness(double* outlyingness, const RowDistances& rows) {
  constexpr Index kDirections = 16;
  constexpr int kTurns = 6;
  const Matrix& scores = rows.scores;
  addProjections(outlyingness, scores);
  Matrix projections(1, scores.cols());
  for (Index i = 0; i < scores.cols(); ++i) projections(i) = std::cbrt(rows.q[i]);
  addProjections(outlyingness, projections);

  // Each direction u starts towards a row, and u ← Σ z (z · u)² climbs its skewness.
  Matrix directions = scores.leftCols(std::min(kDirections, scores.cols())).transpose();
  for (int turn = 0;; ++turn) {
    for (Index p = 0; p < directions.rows(); ++p)
      directions.row(p) /= std::max(directions.row(p).norm(), 1e-100);
    projections = product<double>(directions, scores);
    if (turn % kTurns == 0) addProjections(outlyingness, projections);
    if (turn == kTurns) return;
    for (Index i = 0; i < projections.size(); ++i) projections(i) *= projections(i);
    directions = rowProducts<double>(projections, scores);
  }
}

/// For each of the first `count` rows, which are in random order.
Vector outlyingnessOf(const RowSet& rows, Index count, const PrincipalAxes& axes) {
  Vector outlyingness = Vector::Zero(count);
  const Blocks blocks{count, divideRoundingUp(count, divideRoundingUp(count, kRowsAtOnce))};
  forEachBlock(blocks, [&](Range some) {
    addOutlyingness(&outlyingness[some.first], rows.distances(some, axes));
  });
  return outlyingness;
}

/// Moves to the top the rows whose values are within `limit`, and at least the `fewest` with the
/// smallest values. It counts them.
Index gather(RowSet& rows, const Vector& values, double limit, Index fewest) {
  limit = std::max(limit, orderStatistic(values, fewest - 1));
  Index count = 0;
  for (Index i = 0; i < values.size(); ++i) {
    if (values[i] <= limit) rows.swap(count++, i);
  }
  return count;
}

/// For each row, the larger of T² and Q, as a share of its limit.
Vector excessOf(const RowSet& rows, Index count, const PrincipalAxes& axes,
                const OutlierLaws& laws) {
  constexpr double kFalseAlarms = 0.001;
  const double t2Limit = laws.t2.limit(kFalseAlarms);
  const double qLimit = laws.q.limit(kFalseAlarms) / axes.totalVariance();
  Vector excess(count);
  for (const Range some : Blocks{count, kRowsAtOnce}) {
    const RowDistances distances = rows.distances(some, axes);
    for (Index i = 0; i < some.count; ++i) {
      double t2 = 0;
      for (Index c = 0; c < axes.rank; ++c) t2 += square(distances.scores(c, i));
      excess[some.first + i] = std::min(1e300, std::max(t2 / t2Limit, distances.q[i] / qLimit));
    }
  }
  return excess;
}

Index gatherSound(RowSet& rows, Index n, Index d, AxesRequest request, Seed seed,
                  const Observer<PrincipalAxes>& observer) {
  constexpr Index kSpareAxes = 4;  // Wild rows take axes of their own.
  constexpr Index kMostAxes = 100;
  constexpr int kMostRounds = 8;
  constexpr double kFarOut = 5;
  const Index core = n - 3 * n / 10;
  const Index wanted = std::min(request.count.value_or(d), kMostAxes) + kSpareAxes;
  request.count = std::clamp<Index>(core / 5, 1, std::min(wanted, d));
  Random random(seed);
  for (Index i = 0; i < n; ++i) rows.swap(i, i + random.below(n - i));

  const auto fit = [&](Index count, double done) {
    try {
      PrincipalAxes axes = rows.fit(count, request);
      if (observer) observer({0, 0, done}, [&] { return axes; });
      return axes;
    } catch (const Error& error) {
      if (count == n || std::string_view(error.code) != "rank") throw;
      refuse("rank", "Most rows are the same, and robust would take all the others for wild.");
    }
  };
  // Most data needs two or three rounds of each kind, and the first kind takes longer.
  Index unbarred = n;
  for (int round = 0;; ++round) {
    const PrincipalAxes axes = fit(unbarred, 0.7 - 0.7 / (1 + square(round)));
    const Vector outlyingness = outlyingnessOf(rows, unbarred, axes);
    const bool isLast =
        round == kMostRounds / 2 || orderStatistic(outlyingness, unbarred - 1 - n / 200) <= kFarOut;
    if (isLast) {
      gather(rows, outlyingness, 0, core);
      break;
    }
    unbarred = gather(rows, outlyingness, kFarOut, core);
  }
  Index sound = core;
  for (int round = 0; round < kMostRounds; ++round) {
    const PrincipalAxes axes = fit(sound, 1 - 0.3 / (1 + round));
    const Vector excess = excessOf(rows, unbarred, axes, rows.laws(sound, axes));
    const Index before = std::exchange(sound, gather(rows, excess, 1, n / 2 + 1));
    if (std::abs(sound - before) <= n / 1000) break;
  }
  return sound;
}

}  // namespace

template <class T>
Index gatherSoundRows(Rows<T>& x, const AxesRequest& request, Seed seed,
                      const Observer<PrincipalAxes>& observer) {
  requireComplete<T>(x);
  RowsOf<T> rows(x);
  return gatherSound(rows, x.rows(), x.cols(), request, seed, observer);
}

template Index gatherSoundRows(Rows<float>&, const AxesRequest&, Seed,
                               const Observer<PrincipalAxes>&);
template Index gatherSoundRows(Rows<double>&, const AxesRequest&, Seed,
                               const Observer<PrincipalAxes>&);

}  // namespace lf

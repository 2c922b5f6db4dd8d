// In the manner of ROBPCA (Hubert, Rousseeuw and Vanden Branden 2005). A core of rows is found by
// their outlyingness along many directions, and then grows by every row that its fit finds usual.
// Here the directions lie among the whitened scores of the core so far, and are turned towards
// skewness. That finds a tight cluster of wild rows, which least determinants are drawn to.
#include "pca/robust.h"

#include <algorithm>

#include "linalg/products.h"
#include "pca/outlier_laws.h"
#include "runtime/finite.h"

namespace lf {
namespace {

constexpr Index kMostSearched = 4096;
constexpr int kSearches = 4;
constexpr int kMostGrowths = 8;
constexpr double kCoreShare = 0.7;
constexpr double kFalseAlarms = 0.001;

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

/// Raises each row's outlyingness to its distance from the median along each of these projections,
/// in median distances.
void addProjections(Vector& outlyingness, const Matrix& projections) {
  constexpr double kLeastSpread = 1e-9;
  const Index count = outlyingness.size();
  Vector distances(count);
  for (Index p = 0; p < projections.rows(); ++p) {
    std::copy_n(&projections(p, 0), count, distances.data());
    const double median = orderStatistic(distances, count / 2);
    for (double& distance : distances) distance = std::abs(distance - median);
    const double factor = 1 / std::max(orderStatistic(distances, count / 2), kLeastSpread);
    for (Index i = 0; i < count; ++i)
      outlyingness[i] = std::max(outlyingness[i], factor * distances[i]);
  }
}

/// The first `core` rows are those that the scores are white for.
Vector outlyingnessOf(const RowDistances& rows, Index core) {
  constexpr Index kDirections = 24;
  constexpr int kTurns = 4;
  const Matrix& scores = rows.scores;
  Vector outlyingness = Vector::Zero(scores.cols());
  addProjections(outlyingness, scores);
  Matrix projections(1, scores.cols());
  for (Index i = 0; i < scores.cols(); ++i) projections(i) = std::cbrt(rows.q[i]);
  addProjections(outlyingness, projections);

  // Each direction u starts towards a row, and u ← Σ z (z · u)² climbs its skewness.
  Matrix directions = scores.leftCols(std::min(kDirections, core)).transpose();
  for (int turn = 0; turn <= kTurns; ++turn) {
    for (Index p = 0; p < directions.rows(); ++p)
      directions.row(p) /= std::max(directions.row(p).norm(), 1e-100);
    projections = product<double>(directions, scores);
    if (turn % kTurns == 0) addProjections(outlyingness, projections);
    for (Index i = 0; i < projections.size(); ++i) projections(i) *= projections(i);
    directions = rowProducts<double>(projections.leftCols(core), scores.leftCols(core));
  }
  return outlyingness;
}

/// Moves the rows whose values are within `limit` to the top, and counts them.
Index gather(RowSet& rows, const Vector& values, double limit) {
  Index count = 0;
  for (Index i = 0; i < values.size(); ++i) {
    if (values[i] <= limit) rows.swap(count++, i);
  }
  return count;
}

/// For each row, the larger of T² and Q, as a share of its limit.
Vector excessOf(const RowSet& rows, Index count, const PrincipalAxes& axes,
                const OutlierLaws& laws) {
  const double t2Limit = laws.t2.limit(kFalseAlarms);
  const double qLimit = laws.q.limit(kFalseAlarms) / axes.totalVariance();
  Vector excess(count);
  for (const Range some : Blocks{count, kMostSearched}) {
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
  const Index searched = std::min(n, kMostSearched);
  const auto coreSize = static_cast<Index>(std::ceil(kCoreShare * static_cast<double>(searched)));
  const Index wanted = std::min(request.count.value_or(d), kMostAxes) + kSpareAxes;
  request.count = std::clamp<Index>(coreSize / 5, 1, std::min(wanted, d));
  Random random(seed);
  for (Index i = 0; i < searched; ++i) rows.swap(i, i + random.below(n - i));

  Index sound = searched;
  double work = 0;
  for (int round = 0; round < kSearches + kMostGrowths; ++round) {
    const PrincipalAxes axes = rows.fit(sound, request);
    const Index before = sound;
    if (round < kSearches) {
      const Vector outlyingness = outlyingnessOf(rows.distances({0, searched}, axes), sound);
      sound = gather(rows, outlyingness, orderStatistic(outlyingness, coreSize - 1));
    } else {
      const Vector excess = excessOf(rows, n, axes, rows.laws(sound, axes));
      sound = gather(rows, excess, std::max(orderStatistic(excess, n / 2), 1.0));
    }
    work += static_cast<double>(round < kSearches ? searched : n);
    // About four rounds go over all the rows, and then comes the fit itself.
    const double expected = kSearches * static_cast<double>(searched) + 5 * static_cast<double>(n);
    if (observer) observer({round + 1, 0, std::min(work / expected, 0.95)}, [&] { return axes; });
    if (round > kSearches && std::abs(sound - before) <= n / 1000) break;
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

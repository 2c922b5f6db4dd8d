#include "gaussian/ppca.h"

#include "gaussian/gap_pattern.h"
#include "linalg/conventions.h"
#include "pca/minka.h"
#include "runtime/finite.h"

namespace lf {
namespace {

/// The solvers see (x − mean) / (scale · unit), whose columns have a mean variance of 1.
class Units {
 public:
  explicit Units(const PrincipalAxes& axes, const std::optional<Vector>& sampleCounts = {})
      : mean_(axes.columns.mean),
        scale_(axes.scale),
        sampleCounts_(
            sampleCounts.value_or(Vector::Constant(axes.features(), axes.columns.count))) {
    const Vector variances = axes.columns.variance.cwiseProduct(axes.factors().cwiseAbs2());
    requireRank(0, (variances.array() > 0).count());
    unit_ = std::sqrt(variances.mean());
    // Noiseless data would give σ² = 0 and an infinite likelihood.
    const double smallest = (variances.array() > 0).select(variances, kInfinity).minCoeff();
    noiseFloor_ = (1e-10 * smallest + 1e-14 * variances.maxCoeff()) / square(unit_);
    startingNoise_ = std::clamp(20 * smallest / square(unit_), noiseFloor_, 1.0);
    negligibleNoise_ = std::max(1.001 * noiseFloor_, 1e-7 * smallest / square(unit_));
  }

  [[nodiscard]] const Vector& mean() const { return mean_; }
  [[nodiscard]] Vector divisors() const { return scale_ * unit_; }
  [[nodiscard]] double fewestEntries() const { return sampleCounts_.minCoeff(); }
  [[nodiscard]] double noiseFloor() const { return noiseFloor_; }

  /// With noise far above the small columns, their components would collapse before it came down.
  [[nodiscard]] GaussianModel randomStart(Index k, Seed seed) const {
    const Index d = mean_.size();
    return GaussianModel::uncorrelated(Vector::Zero(d), Random(seed).normals(d, k) / std::sqrt(k),
                                       Vector::Constant(d, startingNoise_));
  }

  [[nodiscard]] GaussianModel closedForm(const PrincipalAxes& axes, Index k) const {
    const Index d = axes.features();
    return closedFormPpca(axes, k, noiseFloor_ * square(unit_))
        .inUnits(Vector::Constant(d, 1 / unit_), Vector::Zero(d));
  }

  [[nodiscard]] Ppca restore(const GaussianModel& solved) const {
    const GaussianModel model = solved.inUnits(divisors(), mean_);
    return {model.mean, model.loadings, scale_, solved.noise[0] * square(unit_), sampleCounts_};
  }

  [[nodiscard]] Fitted<Ppca> finish(Fitted<GaussianModel> fit) const {
    fit.model.loadings = Arrangement::byVariance(fit.model.loadings).columns(fit.model.loadings);
    if (fit.model.noise[0] <= negligibleNoise_) {
      fit.report.warn("rank-deficient",
                      text("The data has no variance beyond ", fit.model.components(),
                           " components, so noiseVariance is all but zero, and scores and"
                           " outliers mean little. Lower nComponents or drop redundant columns."));
    }
    warnOfRareColumns(fit.report, sampleCounts_);
    return {restore(fit.model), std::move(fit.report)};
  }

  template <class Data>
  [[nodiscard]] Fitted<Ppca> runEm(const Data& data, const GaussianModel& start, double logJacobian,
                                   const PpcaOptions& options,
                                   const Observer<Ppca>& observer) const {
    const auto converted = convertSnapshots<GaussianModel>(
        observer, [&](const GaussianModel& model) { return restore(model); });
    return finish(
        fitByEm(data, start, {true, noiseFloor_, options.stopping, logJacobian}, converted));
  }

 private:
  Vector mean_;
  Vector scale_;
  Vector sampleCounts_;
  double unit_ = 1;
  double noiseFloor_ = 0;
  double startingNoise_ = 1;
  double negligibleNoise_ = 0;
};

AxesRequest requestFor(const PpcaOptions& options, Index features) {
  if (features < 2) refuse("shape", "PPCA needs at least 2 columns, and got 1.");
  if (const Index k = options.nComponents.value_or(1); k >= features) {
    refuse("rank", "nComponents is ", k, ", but ", features, " columns allow at most ",
           features - 1, ": one dimension must be left to measure the noise.");
  }
  return {options.nComponents, options.scale ? Scaling::kPopulation : Scaling::kNone, true};
}

Index componentCount(const PrincipalAxes& axes, const PpcaOptions& options) {
  return options.nComponents ? *options.nComponents : minkaComponentCount(axes);
}

/// The closed form for a sample with its gaps filled in.
GaussianModel roughStart(const Observations& data, const Units& units, Index k, Seed seed) {
  GaussianModel start = units.randomStart(k, seed);
  const Matrix sample = data.filledSample(2 * k);
  if (sample.isZero(0)) return start;
  const GaussianModel rough =
      closedFormPpca(principalAxes<double>(sample, {k}), k, units.noiseFloor());
  // EM cannot leave a zero column, so a trace of the random start stays.
  start.loadings = rough.loadings + 1e-3 * std::sqrt(rough.noise[0]) * start.loadings;
  start.noise = rough.noise;
  return start;
}

// Where a column lacks many entries the likelihood has local maxima: between two groups of columns
// that are seldom seen together, a component can take the wrong sign. Random starts then compete
// with the rough one, on as many rows as take little time.
GaussianModel bestStart(const Observations& data, const Units& units, Index k, Seed seed,
                        Seed randomStarts) {
  std::vector<GaussianModel> starts{roughStart(data, units, k, seed)};
  const Index perComponent = data.cols + k * k / 4;
  const double rowWork = static_cast<double>(perComponent) * static_cast<double>(k + 4);
  const Index rows = std::min(data.rows, static_cast<Index>(1e6 / rowWork));
  if (units.fewestEntries() >= 0.75 * static_cast<double>(data.rows) ||
      rows < std::min(data.rows, 20 * k + 100)) {
    return starts.front();
  }
  for (Seed i = 1; i <= randomStarts; ++i) starts.push_back(units.randomStart(k, seed + i));
  const Indices order = Random(seed).permutation(data.rows);
  Matrix sample(rows, data.cols);
  for (Index i = 0; i < rows; ++i) sample.row(i) = data.block({order[i], 1});
  const auto block = [&](Range range) -> Matrix {
    return sample.middleRows(range.first, range.count);
  };
  return mostPromising({rows, data.cols, block}, starts, {true, units.noiseFloor(), kEmStopping});
}

// Minka's rule needs the eigenvalues of complete rows. With gaps, the Bayesian information
// criterion on the observed entries' likelihood takes its place, searched as if it had one peak.
// The observer hears of each trial as iteration 0.
Index componentCountWithGaps(const Observations& data, const Units& units, double logJacobian,
                             const Observer<Ppca>& observer) {
  double trials = 0;
  const auto n = static_cast<double>(data.rows);
  const Index most = std::min(data.cols, data.rows) - 1;
  std::vector<std::optional<double>> merits(most + 1);
  const auto merit = [&](Index k) {
    std::optional<double>& known = merits[k];
    if (known) return *known;
    const EmOptions quick{true, units.noiseFloor(), {60, 0.1 / n}, logJacobian};
    const auto fit = fitByEm(data, bestStart(data, units, k, kDefaultSeed, 2), quick, {});
    const Report& report = fit.report;
    ++trials;
    if (observer && !report.trace.empty()) {
      observer({0, report.trace.back(), trials / (trials + 5)},
               [&] { return units.restore(fit.model); });
    }
    const double parameters =
        static_cast<double>(k) * (static_cast<double>(data.cols) - static_cast<double>(k - 1) / 2);
    return known.emplace((report.trace.empty() ? -kInfinity : n * report.trace.back()) -
                         parameters * std::log(n) / 2);
  };
  Index low = 1;
  Index best = 1;
  Index high = std::min<Index>(2, most);
  while (high > best && merit(high) > merit(best)) {
    low = std::exchange(best, high);
    high = std::min(most, high + (high + 1) / 2);
  }
  while (best - low > 1 || high - best > 1) {
    const Index probe = best - low > high - best ? (low + best) / 2 : (best + high + 1) / 2;
    if (merit(probe) > merit(best)) {
      (probe < best ? high : low) = std::exchange(best, probe);
    } else {
      (probe < best ? low : high) = probe;
    }
  }
  return best;
}

template <class T>
Fitted<Ppca> fitRowByRow(const View<T>& x, const AxesRequest& request, const PpcaOptions& options,
                         const Observer<Ppca>& observer) {
  const Units units(PrincipalAxes(summarizeObserved<T>(x), request.scaling), observedCounts<T>(x));
  const auto data = Observations::of<T>(x, units.mean(), units.divisors());
  const double offset = logJacobian<T>(x, units.divisors());
  const double counted = request.count ? 0 : 0.85;
  const Index k = request.count ? *request.count
                                : componentCountWithGaps(data, units, offset,
                                                         duringStage(observer, 0, counted));
  requireRows(static_cast<double>(x.rows()), k + 1, "PPCA with this nComponents");
  const GaussianModel start = options.method == PpcaMethod::kEm
                                  ? units.randomStart(k, options.seed)
                                  : bestStart(data, units, k, options.seed, 6);
  return units.runEm(data, start, offset, options, duringStage(observer, counted, 1));
}

Fitted<Ppca> fitInClosedForm(const PrincipalAxes& axes, const PpcaOptions& options) {
  const Units units(axes);
  return units.finish({units.closedForm(axes, componentCount(axes, options)), {}});
}

}  // namespace

GaussianModel closedFormPpca(const PrincipalAxes& axes, Index k, double noiseFloor) {
  const Index d = axes.features();
  const Vector& values = axes.pairs.values;
  const bool hasAll = values.size() > k;
  const double dropped =
      hasAll ? values.tail(values.size() - k).sum() : axes.totalVariance() - values.sum();
  const double noise = std::max(dropped / static_cast<double>(d - k), noiseFloor);
  const Vector lengths = (values.head(k).array() - noise).max(0).sqrt();
  return GaussianModel::uncorrelated(
      Vector::Zero(d), axes.pairs.vectors.topRows(k).transpose() * lengths.asDiagonal(),
      Vector::Constant(d, noise));
}

template <class T>
Fitted<Ppca> fitPpca(const View<T>& x, const PpcaOptions& options, const Observer<Ppca>& observer) {
  requireRows(static_cast<double>(x.rows()), 2, "PPCA");
  const AxesRequest request = requestFor(options, x.cols());
  const bool wide = x.rows() < x.cols();
  if (hasGaps<T>(x) || (options.method == PpcaMethod::kEm && wide)) {
    return fitRowByRow<T>(x, request, options, observer);
  }
  if (options.method == PpcaMethod::kEm) return fitPpca(momentsOf<T>(x), options, observer);
  return fitInClosedForm(principalAxes<T>(x, request), options);
}

Fitted<Ppca> fitPpca(const Moments& moments, const PpcaOptions& options,
                     const Observer<Ppca>& observer) {
  const PrincipalAxes axes = principalAxes(moments, requestFor(options, moments.mean.size()));
  if (options.method == PpcaMethod::kAuto) return fitInClosedForm(axes, options);
  const Units units(axes);
  const Vector factors = units.divisors().cwiseInverse();
  const Matrix covariance = factors.asDiagonal() * moments.covariance * factors.asDiagonal();
  return units.runEm(covariance, units.randomStart(componentCount(axes, options), options.seed),
                     factors.array().log().sum(), options, observer);
}

template Fitted<Ppca> fitPpca(const View<float>&, const PpcaOptions&, const Observer<Ppca>&);
template Fitted<Ppca> fitPpca(const View<double>&, const PpcaOptions&, const Observer<Ppca>&);

}  // namespace lf

#include "gaussian/ppca.h"

#include "gaussian/minka.h"
#include "gaussian/unrestricted.h"
#include "numerics/conventions.h"
#include "numerics/finite.h"

namespace lf {
namespace {

/// The solvers see (x − mean) / (scale · unit), whose columns have a mean variance of 1.
class Units {
 public:
  explicit Units(const PrincipalAxes& axes) : mean_(axes.columns.mean), scale_(axes.scale) {
    const Vector variances = axes.columns.variance.cwiseProduct(axes.factors().cwiseAbs2());
    requireRank(0, (variances.array() > 0).count());
    unit_ = std::sqrt(variances.mean());
    // Noiseless data would give σ² = 0 and an infinite likelihood.
    const double smallest = (variances.array() > 0).select(variances, kInfinity).minCoeff();
    noiseFloor_ = (1e-10 * smallest + 1e-14 * variances.maxCoeff()) / square(unit_);
    negligibleNoise_ = std::max(1.001 * noiseFloor_, 1e-7 * smallest / square(unit_));
  }

  [[nodiscard]] const Vector& mean() const { return mean_; }
  [[nodiscard]] Vector divisors() const { return scale_ * unit_; }
  [[nodiscard]] double noiseFloor() const { return noiseFloor_; }

  [[nodiscard]] GaussianModel closedForm(const PrincipalAxes& axes, Index k) const {
    const Index d = axes.features();
    return closedFormPpca(axes, k, noiseFloor_ * square(unit_))
        .inUnits(Vector::Constant(d, 1 / unit_), Vector::Zero(d));
  }

  [[nodiscard]] Ppca restore(const GaussianModel& solved) const {
    const GaussianModel model = solved.inUnits(divisors(), mean_);
    return {model.mean, model.loadings, scale_, solved.noise[0] * square(unit_)};
  }

  [[nodiscard]] Fitted<Ppca> finish(Fitted<GaussianModel> fit) const {
    fit.model.loadings = Arrangement::byVariance(fit.model.loadings).columns(fit.model.loadings);
    if (fit.model.noise[0] <= negligibleNoise_) {
      fit.report.warn("rank-deficient",
                      text("The data has no variance beyond ", fit.model.components(),
                           " components, so noiseVariance is all but zero, and scores and"
                           " outliers mean little. Lower nComponents or drop redundant columns."));
    }
    return {restore(fit.model), std::move(fit.report)};
  }

  template <class Data>
  Fitted<Ppca> runEm(const Data& data, const GaussianModel& start, double logJacobian,
                     const PpcaOptions& options, const Observer<Ppca>& observer) const {
    const auto converted = convertSnapshots<GaussianModel>(
        observer, [&](const GaussianModel& model) { return restore(model); });
    return finish(
        fitByEm(data, start, {true, noiseFloor_, options.stopping, logJacobian}, converted));
  }

 private:
  Vector mean_;
  Vector scale_;
  double unit_ = 1;
  double noiseFloor_ = 0;
  double negligibleNoise_ = 0;
};

AxesRequest requestFor(const PpcaOptions& options, Index features) {
  if (features < 2) throw Error("shape", "PPCA needs at least 2 columns, and got 1.");
  if (options.nComponents >= features) {
    throw Error("rank", text("nComponents is ", *options.nComponents, ", but ", features,
                             " columns allow at most ", features - 1,
                             ": one dimension must be left to measure the noise."));
  }
  return {options.nComponents, options.scale ? Scaling::kPopulation : Scaling::kNone};
}

Index componentCount(const PrincipalAxes& axes, const PpcaOptions& options) {
  return options.nComponents ? *options.nComponents : minkaComponentCount(axes);
}

GaussianModel randomStart(Index d, Index k, Seed seed) {
  return GaussianModel::uncorrelated(Vector::Zero(d), Random(seed).normals(d, k) / std::sqrt(k),
                                     Vector::Ones(d));
}

template <class T>
Index componentCountWithGaps(const View<T>& x, const Observations& data,
                             const PrincipalAxes& observed, const AxesRequest& request) {
  if (request.count) return *request.count;
  if (auto moments = unrestrictedMoments<T>(x, observed.columns)) {
    // A covariance rests on the rows that have both its columns, and is that much noisier.
    const double seen = static_cast<double>((!x.array().isNaN()).count()) / moments->count /
                        static_cast<double>(x.cols());
    moments->count = std::max(moments->count * square(seen), static_cast<double>(x.cols() + 1));
    return minkaComponentCount(principalAxes(*moments, request));
  }
  const Index count = minkaComponentCount(principalAxes<double>(data.filledSample(x.cols()), {}));
  return std::min(count, x.cols() - 1);
}

template <class T>
Fitted<Ppca> fitRowByRow(const View<T>& x, const AxesRequest& request, const PpcaOptions& options,
                         const Observer<Ppca>& observer) {
  const PrincipalAxes observed(summarizeObserved<T>(x), request.scaling);
  const Units units(observed);
  const auto data = Observations::of<T>(x, units.mean(), units.divisors());
  const Index k = componentCountWithGaps<T>(x, data, observed, request);
  requireRows(static_cast<double>(x.rows()), k + 1, "PPCA with this nComponents");
  GaussianModel start = randomStart(x.cols(), k, options.seed);
  if (options.method == PpcaMethod::kAuto) {
    const Matrix sample = data.filledSample(2 * k);
    if (!sample.isZero(0)) {
      // EM cannot leave a zero column, so a trace of the random start stays.
      const GaussianModel rough = closedFormPpca(principalAxes<double>(sample, {k}), k, 1e-6);
      start.loadings = rough.loadings + 1e-3 * std::sqrt(rough.noise[0]) * start.loadings;
      start.noise = rough.noise.cwiseMax(units.noiseFloor());
    }
  }
  return units.runEm(data, start, logJacobian<T>(x, units.divisors()), options, observer);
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
  return units.runEm(covariance,
                     randomStart(axes.features(), componentCount(axes, options), options.seed),
                     factors.array().log().sum(), options, observer);
}

template Fitted<Ppca> fitPpca(const View<float>&, const PpcaOptions&, const Observer<Ppca>&);
template Fitted<Ppca> fitPpca(const View<double>&, const PpcaOptions&, const Observer<Ppca>&);

}  // namespace lf

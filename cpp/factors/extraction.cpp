// Local optima are of two kinds. With too few factors, real ones compete for a place. With too
// many, a spare one settles on any single variable, as a Heywood case, or on any pair.
#include "factors/extraction.h"

#include <numbers>

#include "factors/fit_indices.h"
#include "linalg/conventions.h"
#include "linalg/products.h"

namespace lf {
namespace {

constexpr Index kFewStarts = 16;
constexpr Index kMostAnchoredStarts = 32;
constexpr Index kMostRivals = 4;
constexpr double kMostSearchWork = 8e9;  // Multiplications: about a second.

/// The discrepancy F of the fit at Ψ, less what chance alone gives a true model.
double misfitBeyondChance(const Profile& profile, const Vector& psi, double count) {
  const Index d = psi.size();
  const double dof = degreesOfFreedom(d, profile.factors());
  const double multiplier = correctedChiSquare(1, count, d, profile.factors());
  if (const auto logDeterminant = profile.logDeterminant();
      logDeterminant && count > static_cast<double>(d) && multiplier > 0) {
    return profile.deviance(psi) - *logDeterminant - static_cast<double>(d) - dof / multiplier;
  }
  // F is infinite, so ½ Σ (λ − 1)² over the eigenvalues left out stands in for it.
  const Vector factors = psi.array().rsqrt();
  Matrix whitened = factors.asDiagonal() * profile.correlation() * factors.asDiagonal();
  whitened.diagonal().array() -= 1;
  const double kept = (profile.whitenedPairs(psi).values.array() - 1).square().sum();
  return (whitened.squaredNorm() - kept) / 2 -
         dof / std::max(count - 1 - static_cast<double>(profile.factors()), 1.0);
}

// Another optimum must give up a factor of this one, and can gain no more than the misfit that is
// left, and what a factor makes of chance. In simulations a better one all but never existed where
// the weakest factor was worth more than that, unless some factor rested on one variable.
Index startsCalledFor(const Profile& profile, const Vector& psi, double count) {
  const Index d = psi.size();
  // Three variables are fitted exactly, unless the factor rests on one of them.
  if (d == 3) return psi.minCoeff() < 2 * kLeastUniqueness ? 2 * d : 0;
  const double misfit = misfitBeyondChance(profile, psi, count);
  const double chance = 4 * static_cast<double>(d) / count;
  const double gain = std::max(misfit, 0.0) + chance;
  const Eigenpairs& pairs = profile.whitenedPairs(psi);
  const Matrix shares = pairs.vectors.cwiseAbs2();
  double weakest = kInfinity;
  for (Index c = 0; c < shares.rows(); ++c) {
    // The rise in F if the factor's variance went into Ψ.
    const double signal = std::max(pairs.values[c] - 1, 0.0);
    weakest =
        std::min(weakest, (signal * shares.row(c).array()).log1p().sum() - std::log1p(signal));
  }
  const bool restsOnOneVariable = shares.colwise().sum().maxCoeff() > 0.8;
  // Among many variables, chance gives more to a factor spread over all than to one on a few.
  if (!restsOnOneVariable && d > 100 && misfit < chance) return 0;
  if (restsOnOneVariable || weakest < gain / 2) return kMostAnchoredStarts + 4 * d;
  return weakest < 2.5 * gain ? std::min(kFewStarts, 2 * d) : 0;
}

/// Starts of two kinds, in turn. One anchors each factor on a variable drawn at random. The other
/// moves a factor of the best fit onto one variable: each in turn, those that fit worst first.
class Starts {
 public:
  Starts(const Profile& profile, Seed seed)
      : profile_(&profile),
        random_(seed),
        anchorsLeft_(std::min(kMostAnchoredStarts, 2 * profile.unexplained().size())) {}

  void moveFrom(const Vector& best) {
    const GaussianModel model = profile_->modelAt(best);
    const Vector& unexplained = profile_->unexplained();
    Matrix residuals =
        profile_->correlation() - rowProducts<double>(model.loadings, model.loadings);
    residuals.diagonal().setZero();
    targets_ = descendingOrder(residuals.rowwise().squaredNorm());
    moves_ = 0;
    released_ = (best.array() < unexplained.array() / 2).select(unexplained, best);
  }

  [[nodiscard]] Index remaining() const { return anchorsLeft_ + released_.size() - moves_; }

  Vector next() {
    const Index d = released_.size();
    anchorsNext_ = !anchorsNext_;
    if (anchorsLeft_ > 0 && (anchorsNext_ || moves_ == d)) {
      --anchorsLeft_;
      Vector start = Vector::Ones(d);
      const Indices order = random_.permutation(d);
      for (Index c = 0; c < profile_->factors(); ++c) {
        start[order[c]] = profile_->unexplained()[order[c]] / 10;
      }
      return start;
    }
    Vector start = released_;
    start[targets_[moves_++]] = kLeastUniqueness;
    return start;
  }

 private:
  const Profile* profile_;
  Random random_;
  Index anchorsLeft_;
  Vector released_;  // The best Ψ, without its Heywood cases.
  Indices targets_;
  Index moves_ = 0;
  bool anchorsNext_ = false;
};

/// The best few of the minima whose values differ by more than `resolution`, less the very best.
std::vector<GaussianModel> rivalsAmong(const std::vector<Minimum>& minima, const Profile& profile,
                                       double resolution) {
  Vector merits(minima.size());
  for (Index i = 0; i < merits.size(); ++i) merits[i] = -minima[i].value;
  std::vector<GaussianModel> rivals;
  double last = merits.maxCoeff();
  for (const Index i : descendingOrder(merits)) {
    if (merits[i] > last - resolution || std::ssize(rivals) == kMostRivals) continue;
    last = merits[i];
    rivals.push_back(profile.modelAt(minima[i].point));
  }
  return rivals;
}

}  // namespace

Extracted extractFactors(const Matrix& correlation, const ExtractionOptions& options,
                         const Observer<GaussianModel>& observer) {
  const Index d = correlation.rows();
  const Profile profile(correlation, options.factors, options.criterion);
  const Stopping& stopping = options.stopping;
  Report report;
  const auto record = [&](const Vector& psi, double value, double fraction) {
    const double constant = static_cast<double>(d) * std::log(2 * std::numbers::pi);
    const double objective = options.criterion == Criterion::kMinres
                                 ? std::max(value, 0.0)
                                 : options.logLikelihoodOffset - (constant + value) / 2;
    recordIteration(report, observer, objective, fraction, [&] { return profile.modelAt(psi); });
  };

  const double firstShare = d <= 300 ? 0.5 : 0.85;
  Minimum best = profile.descend(profile.usualStart(), stopping,
                                 [&](const Vector& psi, double value, double fraction) {
                                   record(psi, value, firstShare * fraction);
                                 });
  const double firstWork = profile.work();
  auto planned = static_cast<Index>(
      std::min<double>(kMostSearchWork / firstWork, stopping.maxIterations - report.iterations()));
  if (planned > 0) planned = std::min(planned, startsCalledFor(profile, best.point, options.count));

  // Differences in F far below 1 / n mean nothing.
  const double resolution = std::clamp(0.02 / options.count, 1e-6, 1e-3);
  const Stopping rough{200, std::max(stopping.tolerance, resolution)};
  std::vector<Minimum> minima{best};
  Starts starts(profile, options.seed);
  if (planned > 0) starts.moveFrom(best.point);
  double fraction = firstShare;
  for (Index done = 1; done <= planned && starts.remaining() > 0; ++done) {
    minima.push_back(profile.descend(starts.next(), rough));
    if (minima.back().value < best.value - resolution / 100) {
      best = minima.back() = profile.descend(minima.back().point, stopping);
      starts.moveFrom(best.point);
    }
    const auto expected = static_cast<double>(std::min(planned, done + starts.remaining()));
    fraction = std::max(fraction, std::lerp(firstShare, 1, static_cast<double>(done) / expected));
    record(best.point, best.value, fraction);
    if (profile.work() - firstWork > kMostSearchWork) break;
  }
  report.finish(best.termination, "Factor analysis");
  return {{profile.modelAt(best.point), report}, rivalsAmong(minima, profile, resolution)};
}

Fitted<GaussianModel> factorPrincipalAxes(const Matrix& correlation, Index k,
                                          const Stopping& stopping,
                                          const Observer<GaussianModel>& observer) {
  const Profile profile(correlation, k, Criterion::kMinres);
  Fitted<GaussianModel> fit;
  auto& [model, report] = fit;
  model.noise = profile.unexplained();
  Pace pace(stopping);
  double change = kInfinity;
  while (change > stopping.tolerance && report.iterations() < stopping.maxIterations) {
    model = profile.modelAt(model.noise);
    const Vector common = model.commonVariance();
    change = 0;
    for (Index j = 0; j < common.size(); ++j) {
      const double next = std::max(1 - common[j], kLeastUniqueness);
      change = std::max(change, std::abs(next - std::exchange(model.noise[j], next)));
    }
    recordIteration(report, observer, change, pace.fractionAfter(change),
                    [&] { return fit.model; });
  }
  report.finish(change > stopping.tolerance ? Termination::kMaxIterations : Termination::kTolerance,
                "Principal axis factoring");
  return fit;
}

}  // namespace lf

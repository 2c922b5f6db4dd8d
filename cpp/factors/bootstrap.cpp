#include "factors/bootstrap.h"

#include <algorithm>
#include "factors/extraction.h"

#include "factors/simulation.h"
#include "linalg/matching.h"
#include "linalg/products.h"
#include "runtime/finite.h"

namespace lf {
namespace {

void requireFit(bool holds) {
  if (!holds) refuse("rank", "This resample cannot be fitted.");
}

class WarmRefit {
 public:
  WarmRefit(const Matrix& x, const FactorModel& model, const FactorOptions& options)
      : x_(&x), options_(&options) {
    const FactorSummary summary = model.summary();
    const Matrix root = factorRoot(model.distribution);
    start_ = GaussianModel::uncorrelated(Vector::Zero(x.cols()),
                                         product<double>(summary.standardizedLoadings, root),
                                         summary.uniquenesses);
    turn_ = invert(root).matrix;
    // Promax begins with varimax.
    if (options.rotation.rotation == Rotation::kPromax) turn_ = nearestOrthonormal(turn_);
    columns_ = {0, model.distribution.mean, model.distribution.covariance().diagonal()};
  }

  Matrix operator()(const Indices& rows) const {
    const Matrix x = rowsAt(*x_, rows);
    const GaussianModel model =
        options_->correlation == Correlation::kPolychoric ? fitAnswers(x) : fitRows(x);
    const Matrix loadings = FactorModel{model}.summary().standardizedLoadings;
    // The rotation begins where the loadings are nearest to the first fit's (Procrustes).
    Matrix nearest = nearestOrthonormal(product<double>(loadings.transpose(), start_.loadings));
    Random random(kDefaultSeed);
    orthonormalizeRows(nearest, 0, random);
    const Matrix start = product<double>(nearest, turn_);
    return rotate(loadings, options_->rotation, &start).loadings;
  }

 private:
  [[nodiscard]] GaussianModel extract(const Matrix& correlation, const Vector& start) const {
    const Index k = start_.components();
    if (options_->method == Extraction::kPrincipalAxes) {
      return factorPrincipalAxes(correlation, k, options_->stopping(kPrincipalAxesStopping)).model;
    }
    const Profile profile(correlation, k,
                          options_->isLikelihood() ? Criterion::kLikelihood : Criterion::kMinres);
    return profile.modelAt(profile.descend(start, {300, 1e-4}).point);
  }

  [[nodiscard]] GaussianModel fitAnswers(const Matrix& x) const {
    Report unheard;
    Matrix correlation = polychoricMatrix(Answers(x), unheard);
    smoothCorrelations(correlation, unheard);
    return extract(correlation, start_.noise);
  }

  // With gaps it is EM: under the factor model for the likelihood, and else under no model. It
  // stops once what is left to gain is a small part of the sampling error.
  [[nodiscard]] GaussianModel fitRows(const Matrix& x) const {
    const SplitRows rows(x, columns_);
    const double tolerance = 0.02 / std::sqrt(static_cast<double>(x.rows()));
    GaussianModel model = start_;
    Moments guess{0, start_.mean, start_.covariance()};
    double lastChange = 0;
    for (int round = 0; round < 200; ++round) {
      const auto precision = invertPositiveDefinite(guess.covariance);
      requireFit(precision.has_value());
      Moments next = rows.expectedUnder(guess.mean, precision.value_or(Inverse{})).moments;
      // The rows are standardized, so a column that the draw left constant has only rounding.
      for (Index j = 0; j < x.cols(); ++j) requireFit(next.covariance(j, j) > 1e-10);
      if (options_->isLikelihood()) {
        model = extract(next.correlation(), model.noise);
        next.covariance =
            model.inUnits(next.columns().variance.cwiseSqrt(), next.mean).covariance();
      }
      double change = 0;
      for (Index at = 0; at < next.covariance.size(); ++at) {
        change = std::max(change, std::abs(next.covariance(at) - guess.covariance(at)));
      }
      guess = std::move(next);
      // The changes to come sum to about change² / (lastChange − change).
      if (!rows.hasGaps() || square(change) <= tolerance * (lastChange - change)) break;
      lastChange = change;
    }
    return options_->isLikelihood() ? model : extract(guess.correlation(), start_.noise);
  }

  const Matrix* x_;
  const FactorOptions* options_;
  GaussianModel start_;  // Standardized, and not rotated.
  Matrix turn_;          // What takes its loadings to the rotated ones.
  ColumnSummary columns_;
};

}  // namespace

Matrix rowsAt(const Matrix& x, const Indices& rows) {
  Matrix chosen(std::ssize(rows), x.cols());
  for (Index i = 0; i < chosen.rows(); ++i) {
    std::copy_n(x.row(rows[i]).data(), x.cols(), chosen.row(i).data());
  }
  return chosen;
}

Refit warmRefit(const Matrix& x, const FactorModel& model, const FactorOptions& options) {
  return WarmRefit(x, model, options);
}

Intervals bootstrapLoadings(const Matrix& loadings, Index rows, const FactorOptions& options,
                            const Refit& refit, Report& report, const Headway& headway) {
  const Index count = options.resamples;
  Matrix draws(loadings.size(), count);
  Indices succeeded(count, 0);
  simulate(count, ~options.rotation.seed, headway, [&](Index draw, Random& random) {
    Indices chosen(rows);
    for (Index& row : chosen) row = random.below(rows);
    // A refit that fails sorts after all the others.
    Matrix aligned = Matrix::Constant(loadings.rows(), loadings.cols(), kInfinity);
    try {
      const Matrix own = refit(chosen);
      requireFit(allFinite<double>(own));
      aligned = matchColumns(own, loadings, true).columns(own);
      succeeded[draw] = 1;
    } catch (const Error&) {
      succeeded[draw] = 0;
    }
    for (Index at = 0; at < aligned.size(); ++at) draws(at, draw) = aligned(at);
  });
  Index kept = 0;
  for (const Index one : succeeded) kept += one;
  const std::string failures =
      text(count - kept, " of the ", count,
           " resamples could not be fitted: the rows are few, or an answer is rare.");
  if (2 * kept <= count) refuse("rank", failures);
  if (100 * kept < 99 * count)
    report.warn("resamples", failures + " The intervals leave them out.");

  // Of B draws, a new one falls below the i-th with the chance i / (B + 1).
  const double position = std::max(0.025 * static_cast<double>(kept + 1) - 1, 0.0);
  Intervals intervals{loadings, loadings};
  for (Index at = 0; at < loadings.size(); ++at) {
    double* values = draws.row(at).data();
    std::sort(values, values + count);
    intervals.lower(at) = valueAt(values, position);
    intervals.upper(at) = valueAt(values, static_cast<double>(kept - 1) - position);
  }
  return intervals;
}

}  // namespace lf

// Only h is treated as hidden; missing entries are integrated out. With g = (h, 1), the M step
// regresses each feature on g over the rows that have it. It is parameter-expanded (Liu, Rubin and
// Wu 1998): the mean and covariance of h are estimated too, and folded back into b and W, which
// removes the slowest mode of plain EM.
#include "gaussian/em.h"

#include "gaussian/posterior.h"
#include "gaussian/squarem.h"
#include "linalg/products.h"
#include "linalg/small_inverse.h"

namespace lf {
namespace {

Index triangleSize(Index side) { return side * (side + 1) / 2; }

/// Sums over rows. x is centred on the current mean.
struct Expectations {
  double logLikelihood = 0;
  Matrix latent;   ///< Σ E[g gᵀ]: (k + 1) × (k + 1), lower triangle.
  Matrix cross;    ///< Σ E[g] xᵀ: (k + 1) × d
  Vector squares;  ///< Σ x²: d
  Matrix unseen;   ///< Per feature, the part of `latent` from rows that lack it, packed; or empty.

  Expectations(Index d, Index k)
      : latent(Matrix::Zero(k + 1, k + 1)),
        cross(Matrix::Zero(k + 1, d)),
        squares(Vector::Zero(d)) {}

  void allowGaps() {
    if (unseen.size() > 0) return;
    const Index side = latent.rows();
    if (static_cast<double>(squares.size()) * static_cast<double>(triangleSize(side)) > 4e7) {
      refuse("too-large", "With missing entries, ", squares.size(), " columns and ", side - 1,
             " components are too many. Lower nComponents.");
    }
    unseen = Matrix::Zero(squares.size(), triangleSize(side));
  }

  Expectations& operator+=(const Expectations& other) {
    logLikelihood += other.logLikelihood;
    latent += other.latent;
    cross += other.cross;
    squares += other.squares;
    if (other.unseen.size() > 0) {
      allowGaps();
      unseen += other.unseen;
    }
    return *this;
  }
};

Expectations expect(const GaussianModel& model, const Matrix& covariance) {
  const Index k = model.components();
  const Posterior posterior(model);
  const Matrix filters = posterior.filters().transpose();
  Expectations sums(model.features(), k);
  multiply<double>(sums.cross.topRows(k), filters, covariance);
  sums.latent.topLeftCorner(k, k) =
      posterior.covariance() + rowProducts<double>(sums.cross.topRows(k), filters);
  sums.latent(k, k) = 1;
  sums.squares = covariance.diagonal();
  // tr(C⁻¹ S), with C⁻¹ = Ψ⁻¹ (I − W filters).
  const Vector explained =
      model.loadings.cwiseProduct(sums.cross.topRows(k).transpose()).rowwise().sum();
  const double distance = (sums.squares - explained).cwiseQuotient(model.noise).sum();
  sums.logLikelihood = -(posterior.logNormalizer() + distance) / 2;
  return sums;
}

void addBlock(Expectations& sums, const Posterior& posterior, Matrix rows) {
  const Index k = posterior.covariance().rows();
  Index completeRows = rows.rows();
  Vector packed(triangleSize(k + 1));
  const auto addGaps = [&](const Indices& missing, const double* h, const Matrix& covariance) {
    --completeRows;
    sums.allowGaps();
    double* next = packed.data();
    for (Index a = 0; a < k; ++a) {
      for (Index b = 0; b <= a; ++b) {
        sums.latent(a, b) += covariance(a, b);
        *next++ = covariance(a, b) + h[a] * h[b];
      }
    }
    *std::copy_n(h, k, next) = 1;
    for (const Index j : missing) {
      simd::addScaled(sums.unseen.row(j).data(), 1.0, packed.data(), packed.size());
    }
  };
  const Posterior::Block block = posterior.infer(std::move(rows), 0, addGaps);

  Matrix g = Matrix::Ones(k + 1, block.means.rows());
  g.topRows(k) = block.means.transpose();
  addRowProducts<double>(sums.latent, g, g, Part::kLower);
  sums.latent.topLeftCorner(k, k) += static_cast<double>(completeRows) * posterior.covariance();
  addProduct<double>(sums.cross, g, block.centred);
  for (const auto row : block.centred.rowwise()) sums.squares += row.cwiseAbs2().transpose();
  sums.logLikelihood += block.logLikelihood.sum();
}

Expectations expect(const GaussianModel& model, const Observations& data) {
  const Posterior posterior(model);
  const Index k = model.components();
  return sumOverBlocks(
      data.blocks(), Expectations(data.cols, k), data.cols * triangleSize(k + 2),
      [&](Expectations& sums, Range range) { addBlock(sums, posterior, data.block(range)); });
}

/// Σ E[g gᵀ] over the rows that have feature j, and its inverse.
struct Regressors {
  Matrix moments;
  Matrix inverse;

  Regressors(const Expectations& sums, std::optional<Index> j) : moments(sums.latent) {
    const Index side = moments.rows();
    for (Index a = 0, at = 0; j && a < side; ++a) {
      for (Index b = 0; b <= a; ++b) moments(a, b) -= sums.unseen(*j, at++);
    }
    mirrorLower(moments);
    // A feature seen in few rows leaves this singular but for rounding. The damping only shortens
    // the step, so the fixed point stays.
    inverse = moments;
    inverse.diagonal() += 1e-12 * sums.latent.diagonal();
    invertInPlace(inverse.data(), side, side);
  }
};

GaussianModel maximize(GaussianModel model, const Expectations& sums, const EmOptions& options) {
  const Index k = model.components();
  const Regressors allRows(sums, std::nullopt);
  Vector errors(model.features());
  Vector counts(model.features());
  Vector w(k + 1);
  for (Index j = 0; j < model.features(); ++j) {
    std::optional<Regressors> ownRows;
    if (sums.unseen.size() > 0 && sums.unseen(j, Eigen::placeholders::last) > 0) {
      ownRows.emplace(sums, j);
    }
    const Regressors& g = ownRows ? *ownRows : allRows;
    const Vector cross = sums.cross.col(j);
    w << model.loadings.row(j).transpose(), 0;
    w += g.inverse.lazyProduct(Vector(cross - g.moments.lazyProduct(w))).eval();
    errors[j] = sums.squares[j] - w.dot(2 * cross - g.moments.lazyProduct(w));
    counts[j] = g.moments(k, k);
    model.loadings.row(j) = w.head(k).transpose();
    model.mean[j] += w[k];
  }
  model.noise = errors.cwiseQuotient(counts);
  if (options.sharedNoise) model.noise.setConstant(errors.sum() / counts.sum());
  model.noise = model.noise.cwiseMax(options.noiseFloor);

  const Matrix latent = allRows.moments / allRows.moments(k, k);
  const Vector centre = latent.col(k).head(k);
  const Matrix spread = latent.topLeftCorner(k, k) - centre.lazyProduct(centre.transpose());
  if (const auto root = choleskyFactor(spread)) {
    model.mean += model.loadings.lazyProduct(centre);
    model.loadings = product<double>(model.loadings, *root);
  }
  return model;
}

/// (W, b, log Ψ) as one vector, along which SQUAREM extrapolates.
Vector flatten(const GaussianModel& model) {
  Vector point(model.loadings.size() + 2 * model.features());
  point << model.loadings.reshaped<Eigen::RowMajor>(), model.mean, model.noise.array().log();
  return point;
}

GaussianModel unflatten(const Vector& point, Index d, Index k) {
  return GaussianModel::uncorrelated(point.segment(d * k, d),
                                     Eigen::Map<const Matrix>(point.data(), d, k),
                                     point.tail(d).array().exp());
}

template <class Data>
Fitted<GaussianModel> iterate(const Data& data, const GaussianModel& start,
                              const EmOptions& options, const Observer<GaussianModel>& observer,
                              Report report = {}) {
  const Index d = start.features();
  const Index k = start.components();
  const EmProblem problem{
      .step =
          [&](const Vector& point) {
            const GaussianModel model = unflatten(point, d, k);
            const Expectations sums = expect(model, data);
            // The noise is what is left of far larger sums of squares.
            const double cancelled = sums.squares.cwiseQuotient(model.noise).sum();
            const double count = sums.latent(k, k);
            return EmStep{sums.logLikelihood / count, flatten(maximize(model, sums, options)),
                          100 * kEpsilon<double> * cancelled / count};
          },
      // The data has unit scale, so no variance need be much above its number of columns.
      .project =
          [&](Vector& point) {
            point.tail(d) = point.tail(d)
                                .cwiseMax(std::log(options.noiseFloor))
                                .cwiseMin(std::log(100 * static_cast<double>(d)));
          },
      .onStep =
          [&](const Vector& point, double logLikelihood, double fraction) {
            recordIteration(report, observer, logLikelihood + options.logLikelihoodOffset, fraction,
                            [&] { return unflatten(point, d, k); });
          }};
  const EmResult result = accelerateEm(problem, flatten(start), options.stopping);
  // A start may be at the maximum already, and the trace still ends with the model's likelihood.
  if (report.trace.empty() && std::isfinite(result.logLikelihood)) {
    problem.onStep(result.point, result.logLikelihood, 1);
  }
  report.finish(result.termination, "EM");
  return {unflatten(result.point, d, k).onPrincipalAxes(), report};
}

}  // namespace

Fitted<GaussianModel> fitByEm(const Matrix& covariance, const GaussianModel& start,
                              const EmOptions& options, const Observer<GaussianModel>& observer) {
  return iterate(covariance, start, options, observer);
}

Fitted<GaussianModel> fitByEm(const Observations& data, const GaussianModel& start,
                              const EmOptions& options, const Observer<GaussianModel>& observer) {
  return iterate(data, start, options, observer);
}

Fitted<GaussianModel> resumeIfBetter(Fitted<GaussianModel> fit, const Matrix& covariance,
                                     const GaussianModel& start, EmOptions options,
                                     const Observer<GaussianModel>& observer) {
  const double there = expect(start, covariance).logLikelihood;
  const double gain = there - expect(fit.model, covariance).logLikelihood;
  options.stopping.maxIterations -= fit.report.iterations() + 1;
  if (gain <= options.stopping.tolerance || options.stopping.maxIterations <= 0) return fit;
  recordIteration(fit.report, observer, there + options.logLikelihoodOffset, 1,
                  [&] { return start; });
  return iterate(covariance, start, options, observer, std::move(fit.report));
}

GaussianModel mostPromising(const Observations& data, const std::vector<GaussianModel>& starts,
                            EmOptions options) {
  GaussianModel best = starts.front();
  if (starts.size() == 1) return best;
  options.stopping = {100, 0.003 / static_cast<double>(data.rows)};
  double highest = -kInfinity;
  for (const GaussianModel& start : starts) {
    GaussianModel model = fitByEm(data, start, options, {}).model;
    const double logLikelihood = expect(model, data).logLikelihood;
    if (!(logLikelihood > highest)) continue;
    highest = logLikelihood;
    best = std::move(model);
  }
  return best;
}

}  // namespace lf

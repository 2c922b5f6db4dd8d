#include "pca/pca.h"

#include "linalg/centring.h"
#include "linalg/conventions.h"
#include "linalg/products.h"
#include "pca/minka.h"
#include "pca/robust.h"
#include "pca/routes.h"
#include "stats/whitening.h"

namespace lf {
namespace {

AxesRequest requestFor(const PcaOptions& options) {
  if (options.varianceToKeep && (options.nComponents || options.chooseByEvidence)) {
    refuse("option", "Give nComponents or varianceToKeep, not both.");
  }
  const bool isSlow = options.slownessPenalty > 0;
  if (isSlow && (options.robust || options.rotation != Rotation::kNone)) {
    refuse("option", "slownessPenalty cannot go with robust or a rotation.");
  }
  return {.count = isSlow ? std::nullopt : options.nComponents,
          .scaling = options.scale ? Scaling::kSample : Scaling::kNone,
          .needsRemainder = true,
          .needsPowers = true,
          .centred = options.center};
}

void refuseOptionsOfDenseRows(const PcaOptions& options, const char* source) {
  if (!options.needsDenseRows()) return;
  refuse("option",
         options.robust ? "robust needs the rows themselves"
                        : "slownessPenalty needs the rows in order",
         ", which ", source, " does not keep.");
}

/// The eigenvectors of C − λ Ċ within the span of the data, each with the variance along it.
/// `objective` comes in as the result of `sumOfSteps`.
Eigenpairs penalizeSteps(Matrix objective, const PrincipalAxes& axes, double penalty) {
  objective /= -(axes.columns.count - 1) / penalty;
  for (Index i = 0; i < axes.rank; ++i) objective(i, i) += axes.pairs.values[i];
  const Matrix turn = symmetricEigen(objective).vectors;
  Vector variances = Vector::Zero(axes.rank);
  for (Index i = 0; i < turn.size(); ++i)
    variances[i / axes.rank] += square(turn(i)) * axes.pairs.values[i % axes.rank];
  return {variances, product<double>(turn, axes.pairs.vectors)};
}

/// The lower triangle of Σ s sᵀ, for the steps s of the scores from row to row.
template <class T>
Matrix sumOfSteps(const View<T>& x, const PrincipalAxes& axes) {
  const Centring<double> centring(axes.columns.mean, axes.factors());
  const auto addBlock = [&](Matrix& sum, Range range) {
    Matrix z = centring.of<T>(x.middleRows(range.first, range.count + 1));
    for (Index i = 0; i + z.cols() < z.size(); ++i) z(i) -= z(i + z.cols());
    addGram<double>(sum, rowProducts<double>(z.topRows(range.count), axes.pairs.vectors));
  };
  return sumOverBlocks<Matrix>({x.rows() - 1, 256}, Matrix::Zero(axes.rank, axes.rank),
                               square(axes.rank), addBlock);
}

Index componentCount(const PrincipalAxes& axes, const PcaOptions& options) {
  if (options.chooseByEvidence) return minkaComponentCount(axes);
  if (!options.varianceToKeep) return options.nComponents.value_or(axes.rank);
  const double wanted = *options.varianceToKeep * axes.totalVariance() * (1 - 1e-14);
  Index count = 0;
  for (double kept = 0; count < axes.rank && (kept < wanted || *options.varianceToKeep == 1);) {
    kept += axes.pairs.values[count++];
  }
  return count;
}

/// The first k axes, as they are.
Pca modelOf(const PrincipalAxes& axes, Index k, bool whiten) {
  const Eigenpairs kept = axes.pairs.leading(k);
  const Matrix loadings = kept.vectors.transpose();
  const Arrangement arrangement = Arrangement::of(loadings, kept.values);
  const Vector variances = arrangement.values(kept.values);
  const double correction = axes.columns.count / (axes.columns.count - 1);
  Pca pca{{axes.columns.mean, arrangement.columns(loadings), axes.scale, variances, whiten},
          variances};
  pca.explainedVariance *= correction;
  pca.explainedVarianceRatio *= 1 / axes.totalVariance();
  for (double& value : pca.deviations.emplace(axes.columns.variance))
    value = std::sqrt(correction * value);
  return pca;
}

/// As R's psych::principal: it turns V √Λ, whose scores have unit variance.
void rotateModel(Fitted<Pca>& fitted, const PcaOptions& options) {
  Pca& pca = fitted.model;
  const Index k = pca.loadings.cols();
  const double total = pca.explainedVariance[0] / pca.explainedVarianceRatio[0];
  Matrix weights = pca.loadings;
  for (Index i = 0; i < weights.size(); ++i) {
    const double spread = std::sqrt(pca.explainedVariance[i % k]);
    pca.loadings(i) *= spread;
    weights(i) /= spread;
  }
  const Rotated rotated = rotate(pca.loadings, {options.rotation, options.normalize, options.seed});
  for (const Warning& warning : rotated.report.warnings) fitted.report.warnings.push_back(warning);
  pca.loadings = rotated.loadings;
  pca.scoreWeights =
      product<double>(weights, product<double>(rotated.matrix, rotated.factorCorrelation));
  pca.factorCorrelation = rotated.factorCorrelation;
  pca.explainedVarianceRatio = pca.explainedVariance = rotated.explainedVariance();
  pca.explainedVarianceRatio *= 1 / total;
}

/// `findLaws` gives the laws for so many axes, if any are known.
Fitted<Pca> assemble(const PrincipalAxes& axes, const PcaOptions& options,
                     const std::function<OutlierLaws(Index)>& findLaws) {
  const Index k = componentCount(axes, options);
  const bool rotates = options.rotation != Rotation::kNone;
  const bool whiten = options.whiten || rotates;
  if (whiten || k > axes.pairs.values.size()) requireRank(k, axes.rank);
  const double possibleRank =
      std::min(static_cast<double>(axes.features()), axes.columns.count - 1);
  const bool knowsRank = !options.nComponents && axes.powersBeyond;
  Fitted<Pca> fitted{modelOf(axes, k, whiten)};
  Report& report = fitted.report;
  if (k > axes.rank) {
    report.warn("rank-deficient", text("The data has rank ", axes.rank, ", so the last ",
                                       k - axes.rank, " of the ", k,
                                       " components have no"
                                       " variance and their directions are arbitrary."));
  } else if (whiten && knowsRank && static_cast<double>(axes.rank) < possibleRank) {
    warnOfRank(report, axes.rank, axes.features(), axes.columns.constantColumns());
  }
  if (!axes.converged) {
    report = {false, "max-iterations", {}, report.warnings};
    report.warn(
        "not-converged",
        "The last components had not converged: their variances are all but tied with the next.");
  }
  if (findLaws) fitted.model.outlierLaws = findLaws(std::min(k, axes.rank));
  if (rotates) rotateModel(fitted, options);
  return fitted;
}

/// A snapshot of sparse rows costs several products, so each serves for some of the reports.
Observer<PrincipalAxes> observerOfAxes(const Observer<Pca>& observer, const PcaOptions& options) {
  if (!observer) return {};
  constexpr double kShareBetweenSnapshots = 0.3;
  return [&, latest = Pca(), due = 0.0, iteration = 0](
             const Progress& progress, const std::function<PrincipalAxes()>& snapshot) mutable {
    if (progress.fraction >= due) {
      const PrincipalAxes axes = snapshot();
      latest = modelOf(axes, std::min(options.nComponents.value_or(axes.rank), axes.rank),
                       options.whiten);
      due = progress.fraction + kShareBetweenSnapshots;
    }
    observer({++iteration, latest.explainedVarianceRatio.sum(), progress.fraction},
             [&] { return latest; });
  };
}

}  // namespace

template <class T>
Fitted<Pca> fitPca(const View<T>& x, const PcaOptions& options) {
  PrincipalAxes axes = principalAxes<T>(x, requestFor(options));
  if (options.slownessPenalty == 0) {
    return assemble(axes, options, [&](Index k) { return outlierLaws<T>(axes, k, x); });
  }
  axes.pairs = penalizeSteps(sumOfSteps<T>(x, axes), axes, options.slownessPenalty);
  return assemble(axes, options, {});
}

template <class T>
Fitted<Pca> fitRobustPca(Rows<T>& x, const PcaOptions& options, const Observer<Pca>& observer) {
  const Index sound =
      gatherSoundRows(x, requestFor(options), options.seed, observerOfAxes(observer, options));
  return fitPca<T>(x.topRows(sound), options);
}

Fitted<Pca> fitPca(const Moments& moments, const PcaOptions& options) {
  refuseOptionsOfDenseRows(options, "Moments");
  const PrincipalAxes axes = principalAxes(moments, requestFor(options));
  return assemble(axes, options, [&](Index k) { return outlierLaws(axes, k); });
}

Fitted<Pca> fitPca(const SparseData& x, const PcaOptions& options, const Observer<Pca>& observer) {
  refuseOptionsOfDenseRows(options, "a sparse fit");
  const PrincipalAxes axes = principalAxes(x, requestFor(options), options.varianceToKeep,
                                           observerOfAxes(observer, options));
  return assemble(axes, options, [&](Index k) { return outlierLaws(axes, k, x); });
}

template Fitted<Pca> fitPca(const View<float>&, const PcaOptions&);
template Fitted<Pca> fitPca(const View<double>&, const PcaOptions&);
template Fitted<Pca> fitRobustPca(Rows<float>&, const PcaOptions&, const Observer<Pca>&);
template Fitted<Pca> fitRobustPca(Rows<double>&, const PcaOptions&, const Observer<Pca>&);

}  // namespace lf

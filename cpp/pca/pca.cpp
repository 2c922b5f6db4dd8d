#include "pca/pca.h"

#include "linalg/conventions.h"
#include "linalg/products.h"
#include "pca/minka.h"
#include "pca/principal_axes.h"
#include "runtime/finite.h"
#include "stats/whitening.h"

namespace lf {
namespace {

AxesRequest requestFor(const PcaOptions& options) {
  if (options.varianceToKeep && (options.nComponents || options.chooseByEvidence)) {
    throw Error("option", "Give nComponents or varianceToKeep, not both.");
  }
  return {options.slownessPenalty > 0 ? std::nullopt : options.nComponents,
          options.scale ? Scaling::kSample : Scaling::kNone};
}

/// The eigenvectors of C − λ Ċ within the span of the data, each with the variance along it.
template <class T>
Eigenpairs penalizeSteps(const View<T>& x, const PrincipalAxes& axes, double penalty) {
  const Matrix project = axes.factors().asDiagonal() * axes.pairs.vectors.transpose();
  const auto addBlock = [&](Matrix& sum, Range range) {
    const auto rows = [&](Index first) {
      return x.middleRows(first, range.count).template cast<double>();
    };
    addGram<double>(sum, product<double>(rows(range.first + 1) - rows(range.first), project));
  };
  auto objective = sumOverBlocks<Matrix>({x.rows() - 1, 256}, Matrix::Zero(axes.rank, axes.rank),
                                         square(axes.rank), addBlock);
  mirrorLower(objective);
  objective *= -penalty / static_cast<double>(x.rows() - 1);
  objective.diagonal() += axes.pairs.values;
  const Matrix turn = symmetricEigen(objective).vectors;
  return {turn.cwiseAbs2().lazyProduct(axes.pairs.values),
          product<double>(turn, axes.pairs.vectors)};
}

Index componentCount(const PrincipalAxes& axes, const Vector& variances,
                     const PcaOptions& options) {
  if (options.chooseByEvidence) return minkaComponentCount(axes);
  if (!options.varianceToKeep) return options.nComponents.value_or(axes.rank);
  const double wanted = *options.varianceToKeep * variances.sum() * (1 - 1e-14);
  Index count = 0;
  for (double kept = 0; count < axes.rank && (kept < wanted || *options.varianceToKeep == 1);) {
    kept += variances[count++];
  }
  return count;
}

/// Keeps the first of the `candidates`.
Fitted<Pca> assemble(const PrincipalAxes& axes, const Eigenpairs& candidates,
                     const PcaOptions& options) {
  const Index k = componentCount(axes, candidates.values, options);
  if (options.whiten || k > candidates.values.size()) requireRank(k, axes.rank);
  const double n = axes.columns.count;
  const double possibleRank = std::min(static_cast<double>(axes.features()), n - 1);
  const bool knowsRank = !options.nComponents;
  Report report;
  if (k > axes.rank) {
    report.warn("rank-deficient", text("The data has rank ", axes.rank, ", so the last ",
                                       k - axes.rank, " of the ", k,
                                       " components have no"
                                       " variance and their directions are arbitrary."));
  } else if (options.whiten && knowsRank && static_cast<double>(axes.rank) < possibleRank) {
    warnOfRank(report, axes.rank, axes.features(), axes.columns.constantColumns());
  }

  const Matrix loadings = candidates.vectors.topRows(k).transpose();
  const Arrangement arrangement = Arrangement::of(loadings, candidates.values.head(k));
  const Vector variances = arrangement.values(candidates.values);
  return {{axes.columns.mean, arrangement.columns(loadings), axes.scale, variances * n / (n - 1),
           variances / axes.totalVariance(), options.whiten},
          report};
}

Vector scoreSpreads(const Pca& pca) {
  return pca.whiten ? Vector(pca.explainedVariance.cwiseSqrt()) : Vector::Ones(pca.loadings.cols());
}

}  // namespace

void Pca::completeGivenParameters() {
  if (whiten && explainedVariance.minCoeff() == 0) {
    throw Error("option", "With whiten, every explainedVariance must be above 0.");
  }
  if (explainedVarianceRatio.size() == 0) {
    explainedVarianceRatio = explainedVariance / std::max(explainedVariance.sum(), 1e-300);
  }
  const Matrix axes = loadings.transpose();
  const Index k = axes.rows();
  const double error =
      (rowProducts<double>(axes, axes) - Matrix::Identity(k, k)).cwiseAbs().maxCoeff();
  if (error <= 0.02) return;
  throw Error("option",
              text("The columns of PCA's loadings must be orthonormal, and WᵀW is ", error,
                   " off the identity. For other loadings, use ICA.fromParameters."));
}

AffineMap Pca::encoder() const {
  return {mean,
          scale.cwiseInverse().asDiagonal() * loadings *
              scoreSpreads(*this).cwiseInverse().asDiagonal(),
          Vector::Zero(loadings.cols())};
}

AffineMap Pca::decoder() const {
  return AffineMap::decoder(scale.asDiagonal() * loadings * scoreSpreads(*this).asDiagonal(), mean);
}

template <class T>
double Pca::reconstructionError(const View<T>& x) const {
  requireRows(static_cast<double>(x.rows()), 1, "reconstructionError");
  const Matrix encode = encoder().matrix;
  const Matrix decode = -decoder().matrix;
  const auto addBlock = [&](double& sum, Range range) {
    Matrix residual =
        x.middleRows(range.first, range.count).template cast<double>().rowwise() - mean.transpose();
    addProduct<double>(residual, product<double>(residual, encode), decode);
    sum += residual.squaredNorm();
  };
  const double total = sumOverBlocks(Blocks::ofRows(x.rows(), x.cols()), 0.0, 1, addBlock);
  requireFiniteResult<T>(std::isfinite(total), x);
  return total / static_cast<double>(x.rows());
}

template <class T>
Fitted<Pca> fitPca(const View<T>& x, const PcaOptions& options) {
  const PrincipalAxes axes = principalAxes<T>(x, requestFor(options));
  if (options.slownessPenalty == 0) return assemble(axes, axes.pairs, options);
  return assemble(axes, penalizeSteps<T>(x, axes, options.slownessPenalty), options);
}

Fitted<Pca> fitPca(const Moments& moments, const PcaOptions& options) {
  if (options.slownessPenalty > 0) {
    throw Error("option", "slownessPenalty needs the rows in order, which Moments does not keep.");
  }
  const PrincipalAxes axes = principalAxes(moments, requestFor(options));
  return assemble(axes, axes.pairs, options);
}

template double Pca::reconstructionError(const View<float>&) const;
template double Pca::reconstructionError(const View<double>&) const;
template Fitted<Pca> fitPca(const View<float>&, const PcaOptions&);
template Fitted<Pca> fitPca(const View<double>&, const PcaOptions&);

}  // namespace lf

#include "gaussian/posterior.h"

#include <numbers>

#include "linalg/products.h"
#include "linalg/small_inverse.h"
#include "runtime/error.h"

namespace lf {
namespace {

/// Σ w wᵀ over the given rows of W, in the lower triangle.
void gramOfRows(Matrix& gram, const Matrix& w, const Indices& rows) {
  gram.setZero();
  Matrix chosen(rows.size(), w.cols());
  for (Index i = 0; i < chosen.rows(); ++i) chosen.row(i) = w.row(rows[i]);
  addGram<double>(gram, chosen);
}

Indices complement(const Indices& sorted, Index count) {
  Indices others;
  auto next = sorted.begin();
  for (Index j = 0; j < count; ++j) {
    if (next != sorted.end() && *next == j) {
      ++next;
    } else {
      others.push_back(j);
    }
  }
  return others;
}

/// Zeroes the gaps in a row, and lists them.
void takeGaps(double* row, Index count, Indices& missing) {
  missing.resize(count);
  Index found = 0;
  for (Index j = 0; j < count; ++j) {
    missing[found] = j;
    found += std::isnan(row[j]) ? 1 : 0;
  }
  missing.resize(found);
  for (const Index j : missing) row[j] = 0;
}

}  // namespace

Posterior::Posterior(const GaussianModel& model, Scores scores)
    : mean_(model.mean),
      precisions_(model.noise.cwiseInverse()),
      logNoise_((2 * std::numbers::pi * model.noise).array().log()),
      whitened_(precisions_.cwiseSqrt().asDiagonal() * model.loadings),
      weighted_(precisions_.asDiagonal() * model.loadings),
      negatedDecoder_(-model.loadings.transpose()),
      prior_{model.factorCorrelation, 0},
      information_(Matrix::Zero(model.components(), model.components())) {
  const Index k = model.components();
  prior_.logDeterminant = invertInPlace(prior_.matrix.data(), k, k);
  if (scores == Scores::kBartlett) prior_.matrix.setZero();
  addGram<double>(information_, whitened_);
  mirrorLower(information_);
  complete_.matrix = prior_.matrix + information_;
  complete_.logDeterminant = invertInPlace(complete_.matrix.data(), k, k);
  if (!std::isfinite(complete_.logDeterminant + prior_.logDeterminant)) {
    refuse("rank",
           "The scores are not defined: a column of the loadings is zero or follows"
           " from the others. Use fewer components.");
  }
}

Matrix Posterior::filters() const { return product<double>(weighted_, complete_.matrix); }

double Posterior::logNormalizer() const {
  return logNoise_.sum() + prior_.logDeterminant + complete_.logDeterminant;
}

double Posterior::invertPrecision(Matrix& covariance, const Indices& missing) const {
  // Taking away the few missing features is quicker than adding up the others, but it loses
  // digits when they held nearly all the information.
  bool subtracted = 2 * std::ssize(missing) <= mean_.size();
  if (subtracted) {
    gramOfRows(covariance, whitened_, missing);
    covariance = information_ - covariance;
    subtracted = (covariance.diagonal().array() >= 1e-3 * information_.diagonal().array()).all();
  }
  if (!subtracted) gramOfRows(covariance, whitened_, complement(missing, mean_.size()));
  covariance += prior_.matrix;
  mirrorLower(covariance);
  return invertInPlace(covariance.data(), covariance.rows(), covariance.cols());
}

Posterior::Block Posterior::infer(Matrix x, Index firstRow, const GapVisitor& visit) const {
  const Index rows = x.rows();
  const Index d = x.cols();
  const Index k = whitened_.cols();
  x.rowwise() -= mean_.transpose();
  std::vector<Indices> gaps(rows);
  for (Index i = 0; i < rows; ++i) {
    if (std::isnan(x.row(i).sum())) takeGaps(x.row(i).data(), d, gaps[i]);
  }

  Block block;
  const Matrix evidence = product<double>(x, weighted_);
  block.means = product<double>(evidence, complete_.matrix);
  block.observed = Vector::Constant(rows, static_cast<double>(d));
  Vector normalizers = Vector::Constant(rows, logNormalizer());
  Matrix covariance(k, k);
  for (Index i = 0; i < rows; ++i) {
    if (gaps[i].empty()) continue;
    const Index observed = d - std::ssize(gaps[i]);
    const double logDeterminant = invertPrecision(covariance, gaps[i]);
    if (!std::isfinite(logDeterminant) || (observed < k && prior_.matrix(0, 0) == 0)) {
      throw RowError("rank", firstRow + i,
                     text(" has ", observed,
                          " entries, which do not"
                          " determine ",
                          k, " Bartlett scores. Regression scores always exist."));
    }
    for (Index j = 0; j < k; ++j) {
      block.means(i, j) = simd::dot(covariance.row(j).data(), evidence.row(i).data(), k);
    }
    block.observed[i] = static_cast<double>(observed);
    normalizers[i] += logDeterminant - complete_.logDeterminant;
    for (const Index j : gaps[i]) normalizers[i] -= logNoise_[j];
    if (observed == 0) normalizers[i] = 0;
    if (visit) visit(gaps[i], block.means.row(i).data(), covariance);
  }

  // (x − b)ᵀ C⁻¹ (x − b) = rᵀ Ψ⁻¹ r + hᵀ Φ⁻¹ h, a sum in which nothing cancels.
  block.residuals = x;
  addProduct<double>(block.residuals, block.means, negatedDecoder_);
  block.squaredDistance =
      product<double>(block.means, prior_.matrix).cwiseProduct(block.means).rowwise().sum();
  for (Index i = 0; i < rows; ++i) {
    for (const Index j : gaps[i]) block.residuals(i, j) = 0;
    block.squaredDistance[i] += block.residuals.row(i).cwiseAbs2().dot(precisions_.transpose());
  }
  block.logLikelihood = -(normalizers + block.squaredDistance) / 2;
  block.centred = std::move(x);
  return block;
}

}  // namespace lf

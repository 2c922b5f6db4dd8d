#include "factors/pattern.h"

#include <algorithm>

#include "factors/profile.h"
#include "factors/reporting.h"
#include "linalg/products.h"

namespace lf {
namespace {

constexpr double kLeastEigenvalue = 1e-3;  // Of Φ.

std::string nameFactors(const Pattern& pattern, const Indices& isNamed) {
  std::string names;
  Index count = 0;
  for (Index c = 0; c < pattern.factors(); ++c) {
    if (isNamed[c]) names += text(count++ > 0 ? " and \"" : " \"", pattern.names[c], "\"");
  }
  return (count == 1 ? "factor" : "factors") + names;
}

/// The loadings among the marked parameters, or if there are none, the correlations.
std::string nameParameters(const Pattern& pattern, const Indices& isMarked) {
  Indices isNamed(pattern.factors(), 0);
  Indices columns;
  auto next = isMarked.begin();
  for (Index c = 0; c < pattern.factors(); ++c) {
    for (const Index j : pattern.features[c]) {
      if (!*next++) continue;
      isNamed[c] = 1;
      if (std::ranges::find(columns, j) == columns.end()) columns.push_back(j);
    }
  }
  if (!columns.empty()) {
    return text("loadings of ", nameColumns(columns), " on the ", nameFactors(pattern, isNamed));
  }
  for (Index c = 0; c < pattern.factors(); ++c) {
    for (Index e = 0; e < c; ++e) {
      if (*next++) isNamed[c] = isNamed[e] = 1;
    }
  }
  return text("correlations of the ", nameFactors(pattern, isNamed));
}

/// Marks the entries of the last eigenvector that count.
Indices weakestDirection(const Matrix& symmetric) {
  const Index size = symmetric.rows();
  const Matrix vectors = symmetricEigen(symmetric).vectors;
  Indices isPart(size, 0);
  for (Index a = 0; a < size; ++a) {
    isPart[a] = square(vectors(size - 1, a)) * static_cast<double>(size) > 0.1 ? 1 : 0;
  }
  return isPart;
}

/// A point is the free loadings, a k × k matrix X, a vector t, and b. With T the rows of X at unit
/// length, Φ = T Tᵀ and Ψ = t², each lifted to its bound. So the search needs no bounds.
class Coordinates {
 public:
  Coordinates(const Pattern& pattern, Index d)
      : pattern_(&pattern), d_(d), k_(pattern.factors()), loadings_(pattern.loadings()) {}

  /// Each factor begins as the first principal component of its features.
  [[nodiscard]] Vector start(const Matrix& correlation) const {
    Vector point = Vector::Zero(loadings_ + k_ * k_ + 2 * d_);
    Matrix weights = Matrix::Zero(k_, d_);
    Vector shared = Vector::Zero(d_);
    for (const Indices& features : pattern_->features) {
      for (const Index j : features) ++shared[j];
    }
    double* next = point.data();
    for (Index c = 0; c < k_; ++c) {
      const Indices& features = pattern_->features[c];
      const Index size = std::ssize(features);
      const Eigenpairs first = symmetricEigen(among(correlation, features), 1);
      const double length = std::sqrt(first.values[0]);
      for (Index a = 0; a < size; ++a) {
        weights(c, features[a]) = first.vectors(a) / length;
        // The ripple sets apart factors that have the same features.
        const double ripple = 0.02 * static_cast<double>((a + c) % 3);
        *next++ = (0.8 + ripple) * length * first.vectors(a) / shared[features[a]];
      }
    }
    Matrix overlaps = rowProducts<double>(product<double>(weights, correlation), weights);
    for (Index c = 0; c < k_; ++c) overlaps(c, c) += 0.1;
    const Matrix root = choleskyFactor(overlaps).value_or(Matrix::Identity(k_, k_));
    next = std::copy_n(root.data(), k_ * k_, next);
    const Vector common = modelAt(point).commonVariance();
    for (Index j = 0; j < d_; ++j) next[j] = std::sqrt(std::max(1 - common[j], 0.2));
    return point;
  }

  [[nodiscard]] GaussianModel modelAt(const Vector& point) const {
    const Matrix t = unitRows(point);
    GaussianModel model{Vector(d_), Matrix::Zero(d_, k_), Vector(d_), rowProducts<double>(t, t)};
    for (Index at = 0; at < k_ * k_; ++at) {
      double& entry = model.factorCorrelation(at);
      entry = at % (k_ + 1) == 0 ? 1 : (1 - kLeastEigenvalue) * entry;
    }
    const std::vector<double*> parameters = pattern_->parametersIn(model);
    for (Index a = 0; a < loadings_; ++a) *parameters[a] = point[a];
    const double* roots = point.data() + loadings_ + k_ * k_;
    for (Index j = 0; j < d_; ++j) {
      model.noise[j] = kLeastUniqueness + square(roots[j]);
      model.mean[j] = roots[d_ + j];
    }
    return model;
  }

  /// From the derivatives by the model's own parameters.
  [[nodiscard]] Vector gradient(const Vector& point, GaussianModel slopes) const {
    Vector result(point.size());
    const std::vector<double*> parameters = pattern_->parametersIn(slopes);
    for (Index a = 0; a < loadings_; ++a) result[a] = *parameters[a];
    const Matrix t = unitRows(point);
    const Matrix byT = product<double>(slopes.factorCorrelation, t);
    Index at = loadings_;
    for (Index c = 0; c < k_; ++c) {
      double along = 0;
      double length = 0;
      for (Index e = 0; e < k_; ++e) {
        along += byT(c, e) * t(c, e);
        length += point[at + e] * t(c, e);
      }
      for (Index e = 0; e < k_; ++e) {
        result[at++] = (1 - kLeastEigenvalue) * (byT(c, e) - along * t(c, e)) / length;
      }
    }
    for (Index j = 0; j < d_; ++j) {
      result[at + j] = 2 * point[at + j] * slopes.noise[j];
      result[at + d_ + j] = slopes.mean[j];
    }
    return result;
  }

 private:
  [[nodiscard]] Matrix unitRows(const Vector& point) const {
    Matrix t(k_, k_);
    for (Index c = 0; c < k_; ++c) {
      const double* row = point.data() + loadings_ + c * k_;
      double squares = 0;
      for (Index e = 0; e < k_; ++e) squares += square(row[e]);
      for (Index e = 0; e < k_; ++e) t(c, e) = row[e] / std::sqrt(squares);
    }
    return t;
  }

  const Pattern* pattern_;
  Index d_;
  Index k_;
  Index loadings_;
};

void signByFirstFeatures(const Pattern& pattern, GaussianModel& model) {
  for (Index c = 0; c < pattern.factors(); ++c) {
    if (model.loadings(pattern.features[c][0], c) >= 0) continue;
    for (const Index j : pattern.features[c]) model.loadings(j, c) *= -1;
    for (Index e = 0; e < pattern.factors(); ++e) {
      model.factorCorrelation(c, e) *= -1;
      model.factorCorrelation(e, c) *= -1;
    }
  }
}

}  // namespace

Matrix among(const Matrix& symmetric, const Indices& features) {
  const Index size = std::ssize(features);
  Matrix part(size, size);
  for (Index at = 0; at < part.size(); ++at) {
    part(at) = symmetric(features[at / size], features[at % size]);
  }
  return part;
}

Index Pattern::loadings() const {
  Index count = 0;
  for (const Indices& own : features) count += std::ssize(own);
  return count;
}

std::vector<double*> Pattern::parametersIn(GaussianModel& model) const {
  const Index k = factors();
  std::vector<double*> places(loadings() + k * (k - 1) / 2 + 2 * model.features());
  auto next = places.begin();
  for (Index c = 0; c < k; ++c) {
    for (const Index j : features[c]) *next++ = &model.loadings(j, c);
  }
  for (Index c = 0; c < k; ++c) {
    for (Index e = 0; e < c; ++e) *next++ = &model.factorCorrelation(c, e);
  }
  for (double& variance : model.noise) *next++ = &variance;
  for (double& mean : model.mean) *next++ = &mean;
  return places;
}

// With M the derivative by the covariance: 2 M W Φ, 2 Wᵀ M W, and the diagonal of M.
GaussianModel Misfit::byParametersOf(const GaussianModel& model) const {
  Matrix pulled = product<double>(byCovariance, model.loadings);
  pulled *= 2;
  return {byMean, product<double>(pulled, model.factorCorrelation), byCovariance.diagonal(),
          product<double>(model.loadings.transpose(), pulled)};
}

Fitted<GaussianModel> fitPattern(const Pattern& pattern, const Matrix& correlation,
                                 const Discrepancy& discrepancy, const Stopping& stopping,
                                 const std::function<double(double)>& objective,
                                 const Observer<GaussianModel>& observer) {
  const Coordinates coordinates(pattern, correlation.rows());
  Report report;
  BoxProblem problem{[&](const Vector& point) {
    const GaussianModel model = coordinates.modelAt(point);
    const Misfit misfit = discrepancy(model);
    return Slope{misfit.value, coordinates.gradient(point, misfit.byParametersOf(model))};
  }};
  problem.onStep = [&](const Vector& point, double value, double fraction) {
    recordIteration(report, observer, objective(value), fraction,
                    [&] { return coordinates.modelAt(point); });
  };
  const Minimum minimum = minimizeInBox(problem, coordinates.start(correlation), stopping);
  report.finish(minimum.termination, "Confirmatory analysis");
  GaussianModel model = coordinates.modelAt(minimum.point);
  signByFirstFeatures(pattern, model);
  warnOfHeywoodCases(report, model);
  const Matrix& phi = model.factorCorrelation;
  if (symmetricEigenvalues(phi)[phi.rows() - 1] < 1.05 * kLeastEigenvalue) {
    report.warn("heywood", text("Heywood case: the ", nameFactors(pattern, weakestDirection(phi)),
                                " are as closely correlated as they can be. Fewer would do."));
  }
  return {model, report};
}

Tangents::Tangents(const Pattern& pattern, const GaussianModel& model) {
  const Index d = model.features();
  const Index k = model.components();
  const Matrix structure = product<double>(model.loadings, model.factorCorrelation);
  u = v = Matrix::Zero(pattern.loadings() + k * (k - 1) / 2 + d, d);
  Index a = 0;
  for (Index c = 0; c < k; ++c) {
    for (const Index feature : pattern.features[c]) {
      for (Index j = 0; j < d; ++j) v(a, j) = structure(j, c);
      u(a++, feature) = 1;
    }
  }
  for (Index c = 0; c < k; ++c) {
    for (Index e = 0; e < c; ++e, ++a) {
      for (Index j = 0; j < d; ++j) {
        u(a, j) = model.loadings(j, c);
        v(a, j) = model.loadings(j, e);
      }
    }
  }
  for (Index j = 0; j < d; ++j, ++a) {
    u(a, j) = 1;
    v(a, j) = 0.5;
  }
}

Matrix invertInformation(const Pattern& pattern, const Matrix& information) {
  // Past this, a standardized parameter has a standard error above 1 even with 100,000 rows.
  constexpr double kLargestVariance = 1e5;
  auto inverse = invertPositiveDefinite(information);
  if (inverse && inverse->matrix.maxCoeff() < kLargestVariance) return std::move(inverse->matrix);
  refuse("option", "The model is not identified: other ",
         nameParameters(pattern, weakestDirection(information)),
         " fit just as well. A factor needs three features of its own, or two"
         " and a correlation with another factor.");
}

}  // namespace lf

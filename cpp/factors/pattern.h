// A factor model in which only some loadings are free, and the factors correlate. Its parameters,
// in order, are those loadings, the correlations below the diagonal, Ψ, and b.
#pragma once

#include <functional>

#include "gaussian/gaussian_model.h"
#include "runtime/report.h"

namespace lf {

struct Pattern {
  std::vector<Indices> features;  ///< Of each factor. The first gives it its sign.
  std::vector<std::string> names;

  [[nodiscard]] Index factors() const { return std::ssize(features); }
  [[nodiscard]] Index loadings() const;

  /// Where each parameter lies in a model, or in anything of a model's shape.
  [[nodiscard]] std::vector<double*> parametersIn(GaussianModel& model) const;
};

/// The rows and columns of some features.
Matrix among(const Matrix& symmetric, const Indices& features);

/// How badly a model fits, with the derivatives by its covariance and its mean.
struct Misfit {
  double value;
  Matrix byCovariance;
  Vector byMean;

  /// The derivative by each of the model's parameters, in its place.
  [[nodiscard]] GaussianModel byParametersOf(const GaussianModel& model) const;
};

using Discrepancy = std::function<Misfit(const GaussianModel&)>;

/// Minimizes a discrepancy from standardized data with these correlations. Ψ and Φ stay positive
/// definite, with a warning where one presses on that bound. `objective` gives the trace.
Fitted<GaussianModel> fitPattern(const Pattern& pattern, const Matrix& correlation,
                                 const Discrepancy& discrepancy, const Stopping& stopping,
                                 const std::function<double(double)>& objective,
                                 const Observer<GaussianModel>& observer);

/// The covariance changes with parameter a as uₐ vₐᵀ + vₐ uₐᵀ. There is a row for each but b.
struct Tangents {
  Tangents(const Pattern& pattern, const GaussianModel& model);

  Matrix u;
  Matrix v;
};

/// The inverse of one row's information. Refuses, by name, factors that it leaves undetermined.
Matrix invertInformation(const Pattern& pattern, const Matrix& information);

}  // namespace lf

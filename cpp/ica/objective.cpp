#include "ica/objective.h"

#include "linalg/products.h"

namespace lf {

Objective Objective::ofContrast(const WhiteSamples& samples, Contrast contrast) {
  const auto sweep = [&samples, contrast](const Matrix& w, bool withCurvature) {
    return samples.sweep(w, contrast, withCurvature);
  };
  return {sweep, gaussianContrast(contrast), samples.precision()};
}

Objective Objective::ofEntropy(const WhiteSamples& samples, Matrix basis) {
  const auto sweep = [&samples, basis = std::move(basis)](const Matrix& w, bool withCurvature) {
    Sweep means = samples.sweepEntropy(product<double>(w, basis), withCurvature);
    means.cross = rowProducts<double>(means.cross, basis);
    return means;
  };
  return {sweep, 0, samples.precision()};
}

Objective Objective::countingOnly(Indices outputs) const {
  const auto sweepSome = [whole = *this, outputs = std::move(outputs)](const Matrix& w,
                                                                       bool withCurvature) {
    Sweep all = Sweep::zero(w.rows(), w.cols(), withCurvature);
    all.value.setConstant(whole.gaussianValue);
    if (outputs.empty()) return all;
    const Sweep some = whole.sweep(w(outputs, Eigen::placeholders::all), withCurvature);
    for (Index i = 0; i < std::ssize(outputs); ++i) {
      const Index row = outputs[i];
      all.value[row] = some.value[i];
      all.slope[row] = some.slope[i];
      all.cross.row(row) = some.cross.row(i);
      if (!withCurvature) continue;
      all.curvature.row(row).setConstant(some.slope[i]);  // As for independent outputs.
      for (Index j = 0; j < std::ssize(outputs); ++j)
        all.curvature(row, outputs[j]) = some.curvature(i, j);
    }
    return all;
  };
  return {sweepSome, gaussianValue, precision};
}

}  // namespace lf

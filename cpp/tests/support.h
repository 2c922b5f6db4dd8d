// Planted data and comparisons for the tests.
#pragma once

#include <gtest/gtest.h>

#include "linalg/products.h"
#include "runtime/error.h"
#include "runtime/random.h"

namespace lf::testing {

template <class A, class B>
double largestDifference(const A& a, const B& b) {
  return (a.template cast<double>() - b.template cast<double>()).cwiseAbs().maxCoeff();
}

/// k Gaussian factors, and noise of spread 0.3.
inline Matrix factorData(Index rows, Index cols, Index k, Seed seed = 1) {
  Random random(seed);
  const Matrix loadings = random.normals(k, cols);
  const Matrix signal = product<double>(random.normals(rows, k), loadings);
  return signal + 0.3 * random.normals(rows, cols);
}

inline Matrix withGaps(Matrix x, double share) {
  Random random(2);
  for (double& entry : x.reshaped()) entry = random.uniform() < share ? NAN : entry;
  return x;
}

/// The code of the error that `action` throws, or "".
template <class Action>
std::string errorCode(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.code;
  }
  return "";
}

}  // namespace lf::testing

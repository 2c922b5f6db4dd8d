#pragma once

#include "bindings/request.h"
#include "sparse/learning.h"

namespace lf::js {

template <>
struct Choices<LearningMethod> {
  static constexpr auto kOption = "method";
  static constexpr std::array kNames{"online", "batch"};
};

template <>
struct Choices<CodingMethod> {
  static constexpr auto kOption = "method";
  static constexpr std::array kNames{"lasso", "omp"};
};

template <>
struct Shape<LearningOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("nComponents", it.nComponents);
    visit("lambda", it.lambda);
    visit("maxNonzeros", it.maxNonzeros);
    visit("method", it.method);
    visit("batchSize", it.batchSize);
    visit("nonnegative", it.nonnegative);
    visit("center", it.center);
    visit("initialLoadings", it.initialLoadings);
    visit("maxIterations", it.maxIterations);
    visit("tolerance", it.tolerance);
    visit("seed", it.seed);
  }
};

template <>
struct Shape<CodingOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("method", it.method);
    visit("lambda", it.lambda);
    visit("maxNonzeros", it.maxNonzeros);
    visit("maxResidual", it.maxResidual);
  }
};

template <>
struct Shape<SparseModel> {
  static void fields(auto& it, const auto& visit) {
    visit("mean", it.mean);
    visit("loadings", it.loadings);
    visit("lambda", it.lambda);
    visit("nonnegative", it.nonnegative);
    visit("priorScale", it.priorScale);
    visit("noiseVariance", it.noiseVariance);
    visit("maxNonzeros", it.maxNonzeros);
  }
};

}  // namespace lf::js

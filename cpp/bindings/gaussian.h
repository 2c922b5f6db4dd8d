// The shapes of the two Gaussian models.
#pragma once

#include "bindings/request.h"
#include "gaussian/gaussian_model.h"
#include "gaussian/ppca.h"

namespace lf::js {

template <>
struct Shape<Ppca> {
  static void fields(auto& it, const auto& visit) {
    visit("mean", it.mean);
    visit("loadings", it.loadings);
    visit("scale", it.scale);
    visit("noiseVariance", it.noiseVariance);
    visit("sampleCounts", it.sampleCounts);
  }
};

template <>
struct Shape<GaussianModel> {
  static void fields(auto& it, const auto& visit) {
    visit("mean", it.mean);
    visit("loadings", it.loadings);
    visit("noiseVariance", it.noise);
    visit("factorCorrelation", it.factorCorrelation);
  }
};

}  // namespace lf::js

#pragma once

#include "bindings/values.h"
#include "ica/ica_model.h"

namespace lf::js {

template <>
struct Shape<Ica> {
  static void fields(auto& it, const auto& visit) {
    visit("mean", it.mean);
    visit("loadings", it.loadings);
    visit("unmixing", it.unmixing);
    visit("kurtosis", it.kurtosis);
    visit("negentropy", it.negentropy);
    visit("explainedVarianceRatio", it.explainedVarianceRatio);
  }
};

}  // namespace lf::js

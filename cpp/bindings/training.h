#pragma once

#include "autoencoders/training.h"
#include "bindings/request.h"

namespace lf::js {

template <>
struct Shape<TrainingOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("epochs", it.epochs);
    visit("batchSize", it.batchSize);
    visit("learningRate", it.learningRate);
    visit("seed", it.seed);
  }
};

}  // namespace lf::js

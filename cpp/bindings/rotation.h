#pragma once

#include "bindings/request.h"
#include "rotation/rotation.h"

namespace lf::js {

template <>
struct Choices<Rotation> {
  static constexpr auto kOption = "rotation";
  static constexpr std::array kNames{"none", "varimax", "quartimax", "promax", "oblimin", "geomin"};
};

template <>
struct Shape<RotationOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("rotation", it.rotation);
    visit("normalize", it.normalize);
    visit("seed", it.seed);
  }
};

}  // namespace lf::js

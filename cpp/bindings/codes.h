#pragma once

#include "bindings/request.h"
#include "sparse/codes.h"

namespace lf::js {

template <class T>
struct Shape<Codes<T>> {
  static void fields(auto& it, const auto& visit) {
    visit("values", it.values);
    visit("indices", it.indices);
    visit("rowOffsets", it.rowOffsets);
  }
};

}  // namespace lf::js

// Sparse rows across the boundary, for the operations that are declared with `keepsSparse`.
#pragma once

#include "bindings/request.h"
#include "linalg/sparse_rows.h"

namespace lf::js {

template <class T>
struct Shape<SparseRows<T>> {
  static void fields(auto& it, const auto& visit) {
    visit("cols", it.cols);
    visit("values", it.values);
    visit("indices", it.indices);
    visit("rowOffsets", it.rowOffsets);
  }
};

inline bool hasSparseRows(const Request& request) {
  return request.has("x") && Request(request["x"]).has("sparse");
}

/// Either precision can be read, whichever the values came in.
template <class T>
SparseRows<T> readSparseRows(const Request& request) {
  return Request(request["x"]).get<SparseRows<T>>("sparse");
}

/// Like `withData`: calls use(x) with the sparse rows, as floats if they came as floats.
template <class Use>
val withSparseRows(const Request& request, const Use& use) {
  if (request.get<bool>("single")) return write(use(readSparseRows<float>(request)));
  return write(use(readSparseRows<double>(request)));
}

}  // namespace lf::js

// Rows cross the boundary a few megabytes at a time, wherever the call allows it. They then stay
// in the cache, and the heap, which can never shrink, does not grow to the size of the data.
#pragma once

#include "bindings/request.h"
#include "linalg/affine.h"
#include "runtime/parallel.h"

namespace lf::js {

/// For rows, or results, of up to `width` columns. It depends on the shape alone, as bits must.
Blocks batchesOf(const Request& request, Index width);

/// Calls use(rows, index of the first) for each batch, and once if there are no rows.
template <class T>
void forEachBatch(const Request& request, const Blocks& batches,
                  const std::function<void(Rows<T>&, Index)>& use);

/// Writes `part` from row `first` on into a result of `rows` rows, which the first call makes.
void place(val& whole, const Vector& part, Index first, Index rows);
void place(val& whole, const Rows<float>& part, Index first, Index rows);
void place(val& whole, const Rows<double>& part, Index first, Index rows);

template <Record T>
void place(val& whole, const T& part, Index first, Index rows) {
  if (whole.isUndefined()) whole = val::object();
  Shape<T>::fields(part, [&](const char* name, const auto& member) {
    val field = whole[key(name)];
    place(field, member, first, rows);
    whole.set(key(name), field);
  });
}

/// Like `withData`, for a `map` whose result has one row for each row that it is given. It may
/// take the rows over.
template <class Map>
val mapRows(const Request& request, Index width, const Map& map) {
  const Blocks batches = batchesOf(request, width);
  val whole;
  const auto use = [&](auto& x, Index first) { place(whole, map(x), first, batches.total); };
  if (request.get<bool>("single")) {
    forEachBatch<float>(request, batches, use);
  } else {
    forEachBatch<double>(request, batches, use);
  }
  return whole;
}

val applyMap(const Request& request, const AffineMap& map);

}  // namespace lf::js

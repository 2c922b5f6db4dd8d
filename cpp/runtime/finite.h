// Finding the entries that are not numbers. NaN means missing; an infinity is always an error.
#pragma once

#include "runtime/types.h"

namespace lf {

template <class T>
bool allFinite(const View<T>& x);

/// Throws an error that names the first missing or infinite entry.
template <class T>
void requireComplete(const View<T>& x);

/// Throws an error that names the first infinite entry, and tells whether any is missing.
template <class T>
bool hasGaps(const View<T>& x);

/// Throws an error that names the columns with no value at all.
template <class T>
void requireObservedColumns(const View<T>& x);

/// For a result computed from finite values.
void requireNoOverflow(bool finite);

/// For a result computed from x: if it is not finite, throws an error that names the cause.
/// Checking afterwards saves a pass over the data.
template <class T>
void requireFiniteResult(bool finite, const View<T>& x);

}  // namespace lf

#include "runtime/finite.h"

#include "runtime/error.h"

namespace lf {
namespace {

template <class T>
void refuseEntries(const View<T>& x, bool allowGaps) {
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index j = 0; j < x.cols(); ++j) {
      if (std::isinf(x(i, j))) {
        throw RowError("non-finite", i,
                       text(", ", nameColumn(j), " is ", x(i, j) < 0 ? "-" : "",
                            "Infinity. Values must be finite."));
      }
      if (!allowGaps && std::isnan(x(i, j))) {
        throw RowError(
            "non-finite", i,
            text(", ", nameColumn(j),
                 " is missing (NaN, null or undefined), and this call needs complete rows."
                 " PPCA, FactorAnalysis, SparseCoding and NMF accept missing entries, and their"
                 " impute() fills them in."));
      }
    }
  }
}

template <class T>
bool hasInfinity(const View<T>& x) {
  return x.cwiseAbs().template maxCoeff<Eigen::PropagateNumbers>() == kInfinity;
}

}  // namespace

template <class T>
bool allFinite(const View<T>& x) {
  if (x.outerStride() != x.cols()) return x.allFinite();
  // 0 · x is NaN just where x is not finite.
  return (Eigen::Map<const Row<T>>(x.data(), x.size()) * T(0)).sum() == 0;
}

template <class T>
void requireComplete(const View<T>& x) {
  if (!allFinite<T>(x)) refuseEntries<T>(x, false);
}

template <class T>
bool hasGaps(const View<T>& x) {
  if (allFinite<T>(x)) return false;
  if (hasInfinity<T>(x)) refuseEntries<T>(x, true);
  return true;
}

template <class T>
void requireObservedColumns(const View<T>& x) {
  Indices empty;
  for (Index j = 0; j < x.cols(); ++j) {
    if (x.col(j).array().isNaN().all()) empty.push_back(j);
  }
  if (empty.empty()) return;
  refuse("non-finite", "Every entry of ", nameColumns(empty),
         " is missing. Leave out columns that hold no value.");
}

template <class T>
void requireFiniteResult(bool finite, const View<T>& x) {
  if (!finite) requireComplete<T>(x);
  requireNoOverflow(finite);
}

void requireNoOverflow(bool finite) {
  if (finite) return;
  refuse("non-finite",
         "The values are too large or too small: the result would overflow. Rescale the data.");
}

template bool allFinite(const View<float>&);
template bool allFinite(const View<double>&);
template void requireComplete(const View<float>&);
template void requireComplete(const View<double>&);
template bool hasGaps(const View<float>&);
template bool hasGaps(const View<double>&);
template void requireObservedColumns(const View<float>&);
template void requireObservedColumns(const View<double>&);
template void requireFiniteResult(bool, const View<float>&);
template void requireFiniteResult(bool, const View<double>&);

}  // namespace lf

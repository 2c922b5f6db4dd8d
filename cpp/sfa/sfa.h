// Slow feature analysis (Wiskott and Sejnowski 2002): the features of least mean squared step,
// under zero mean, unit variance and decorrelation.
#pragma once

#include "runtime/report.h"
#include "sfa/expansion.h"

namespace lf {

struct SfaOptions {
  std::optional<Index> nComponents;
  Index degree = 1;
  Index lags = 0;
  Indices sequenceLengths;
};

struct Sfa {
  Expansion expansion;
  Vector mean;      ///< In the expanded space, as are the next two.
  Matrix loadings;  ///< width × k
  Matrix filters;   ///< k × width
  Vector slowness;

  /// One row for each that has `lags` rows before it in its sequence.
  template <class T>
  [[nodiscard]] Rows<T> transform(const View<T>& x, const Indices& sequenceLengths) const;

  /// The same rows of x, less their regression on the chosen features.
  template <class T>
  [[nodiscard]] Rows<T> remove(Rows<T> x, const Indices& sequenceLengths,
                               const Indices& components) const;
};

template <class T>
Fitted<Sfa> fitSfa(const View<T>& x, const SfaOptions& options);

}  // namespace lf

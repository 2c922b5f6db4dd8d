// Matrix products for the passes over the samples. They run on 4 × 2 tiles of vector registers,
// which in WebAssembly beat Eigen's general product, most of all on narrow shapes.
#pragma once

#include "runtime/types.h"

namespace lf {

enum class Part : std::uint8_t {
  kAll,
  kLower,  ///< Only the lower triangle need be right: the result is symmetric.
};

/// C = A B
template <class T>
void multiply(Span<T> c, const View<T>& a, const View<T>& b);

/// C += A B
template <class T>
void addProduct(Span<T> c, const View<T>& a, const View<T>& b);

/// C += A Bᵀ. Suits long rows.
template <class T>
void addRowProducts(Span<T> c, const View<T>& a, const View<T>& b, Part part = Part::kAll);

/// The lower triangle of C += AᵀA.
template <class T>
void addGram(Span<T> c, const View<T>& a);

/// C += A, for a sum that is kept in double.
template <class T>
void addInDouble(Span<double> c, const View<T>& a);

/// y += aᵀ B, for a row a.
template <class T>
void addCombination(T* y, const T* a, const View<T>& b);

/// A B
template <class T>
Rows<T> product(const View<T>& a, const View<T>& b) {
  Rows<T> c(a.rows(), b.cols());
  multiply<T>(c, a, b);
  return c;
}

/// A Bᵀ
template <class T>
Rows<T> rowProducts(const View<T>& a, const View<T>& b) {
  Rows<T> c = Rows<T>::Zero(a.rows(), b.rows());
  addRowProducts<T>(c, a, b);
  return c;
}

/// Copies the lower triangle onto the upper.
template <class T>
void mirrorLower(Rows<T>& symmetric);

}  // namespace lf

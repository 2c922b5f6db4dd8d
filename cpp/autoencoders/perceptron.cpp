#include "autoencoders/perceptron.h"

#include "linalg/products.h"
#include "linalg/simd.h"
#include "linalg/transpose.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

/// C = A B, on all threads if it is large.
template <class T>
void multiplyInBlocks(Span<T> c, const View<T>& a, const View<T>& b) {
  forEachBlock(Blocks{a.rows(), b.size() < 16384 ? 512 : 64}, [&](Range range) {
    multiply<T>(c.middleRows(range.first, range.count), a.middleRows(range.first, range.count), b);
  });
}

template <class T>
Rows<T> productInBlocks(const View<T>& a, const View<T>& b) {
  Rows<T> c(a.rows(), b.cols());
  multiplyInBlocks<T>(c, a, b);
  return c;
}

/// Sets `values` to zero wherever `gates` is not above it.
template <class T>
void gate(T* values, const T* gates, Index count) {
  using Bits = simd::Bits<T>;
  Index j = 0;
  for (; j + simd::kLanes<T> <= count; j += simd::kLanes<T>) {
    const Bits open = simd::load(gates + j) > simd::Pack<T>{};
    simd::store(values + j,
                std::bit_cast<simd::Pack<T>>(std::bit_cast<Bits>(simd::load(values + j)) & open));
  }
  for (; j < count; ++j) values[j] = gates[j] > 0 ? values[j] : 0;
}

}  // namespace

template <class T>
auto Perceptron<T>::forward(const View<T>& x) const -> Pass {
  const Index direct = inputs() + 1;
  Rows<T> a(x.rows(), output.rows());
  for (Index i = 0; i < x.rows(); ++i) {
    a.row(i).head(inputs()) = x.row(i);
    a(i, inputs()) = 1;
  }
  if (units() > 0) {
    multiplyInBlocks<T>(a.middleCols(direct, units()), a.middleCols(0, direct), hidden);
    for (Index i = 0; i < x.rows(); ++i) gate<T>(&a(i, direct), &a(i, direct), units());
  }
  Rows<T> y = productInBlocks<T>(a, output);
  return {std::move(a), std::move(y)};
}

template <class T>
Perceptron<T> Perceptron<T>::backward(const Pass& pass, const Rows<T>& slopes,
                                      Rows<T>* inputSlopes) const {
  const Index direct = inputs() + 1;
  const Rows<T> byColumn = transposed<T>(pass.activations);
  Perceptron gradient{{}, productInBlocks<T>(byColumn, slopes)};
  if (inputSlopes) *inputSlopes = rowProducts<T>(slopes, output.middleRows(0, inputs()));
  if (units() == 0) return gradient;

  Rows<T> unitSlopes =
      productInBlocks<T>(slopes, transposed<T>(output.middleRows(direct, units())));
  for (Index i = 0; i < slopes.rows(); ++i)
    gate<T>(unitSlopes.row(i).data(), &pass.activations(i, direct), units());
  gradient.hidden = productInBlocks<T>(byColumn.middleRows(0, direct), unitSlopes);
  if (inputSlopes) addRowProducts<T>(*inputSlopes, unitSlopes, hidden.middleRows(0, inputs()));
  return gradient;
}

template <class T>
void Perceptron<T>::changeInput(T gain, const Rows<T>& shift) {
  const Index count = inputs();
  for (Rows<T>* weights : {&hidden, &output}) {
    if (weights->size() == 0) continue;
    addCombination<T>(weights->row(count).data(), shift.data(), weights->middleRows(0, count));
    weights->middleRows(0, count) *= gain;
  }
}

template struct Perceptron<float>;
template struct Perceptron<double>;

}  // namespace lf

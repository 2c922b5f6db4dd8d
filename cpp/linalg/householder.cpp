// From the last row up. With p = A u and w = p − (u · p) u / 2, H A H = A − u wᵀ − w uᵀ. That
// update waits for the next reflection's product, so that one pass over A does both.
#include "linalg/householder.h"

#include "linalg/products.h"
#include "linalg/simd.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

using simd::load;
using simd::madd;
using simd::splat;
using simd::store;

struct Pass {
  const double* v;  // The update that is due is A −= v wᵀ + w vᵀ,
  const double* w;
  const double* u;  // and then p += A u.
  double* p;

  /// For rows r and r + 1 of the lower triangle, with the whole of their diagonal 2 × 2 block.
  void overRows(double* first, double* second, Index r) const {
    const auto [v, w, u, p] = *this;
    const auto v0 = splat(-v[r]);
    const auto v1 = splat(-v[r + 1]);
    const auto w0 = splat(-w[r]);
    const auto w1 = splat(-w[r + 1]);
    const auto u0 = splat(u[r]);
    const auto u1 = splat(u[r + 1]);
    simd::Doubles sum0{};
    simd::Doubles sum1{};
    for (Index j = 0; j <= r; j += 2) {
      const auto a0 = madd(v0, load(w + j), madd(w0, load(v + j), load(first + j)));
      const auto a1 = madd(v1, load(w + j), madd(w1, load(v + j), load(second + j)));
      sum0 = madd(a0, load(u + j), sum0);
      sum1 = madd(a1, load(u + j), sum1);
      store(p + j, madd(u0, a0, madd(u1, a1, load(p + j))));
      store(first + j, a0);
      store(second + j, a1);
    }
    store(p + r, simd::sumsOf(sum0, sum1));  // No earlier row has added to these two.
  }
};

/// Turns x into the u that reflects it onto its last axis, and gives what it becomes there.
double makeReflector(double* x, Index length) {
  const double last = x[length - 1];
  const double others = simd::dot(x, x, length - 1);
  const bool isDone = others < 1e-290;
  const double image = isDone ? last : -std::copysign(std::sqrt(others + square(last)), last);
  x[length - 1] -= image;
  const double factor = isDone ? 0 : 1 / std::sqrt(image * (image - last));
  for (Index j = 0; j < length; ++j) x[j] *= factor;
  return image;
}

}  // namespace

TridiagonalForm::TridiagonalForm(const Matrix& symmetric)
    : matrix{Vector(symmetric.rows()), Vector(symmetric.rows() - 1)},
      reflectors_(Matrix::Zero(symmetric.rows() + 2, roundUp(symmetric.rows(), 2))) {
  const Index n = symmetric.rows();
  Matrix& a = reflectors_;
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j <= i; ++j) scale = std::max(scale, std::abs(symmetric(i, j)));
  }
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j <= i; ++j) a(i, j) = symmetric(i, j) / scale;
    if (i % 2 == 1) a(i - 1, i) = a(i, i - 1);
  }
  Vector w = Vector::Zero(a.cols());
  Vector p = w;
  for (Index i = n - 1;; --i) {
    const double* v = &a(i + 2, 0);
    double* u = &a(i + 1, 0);
    for (Index j = 0; j < a.cols(); ++j) u[j] = j <= i ? a(i, j) - v[i] * w[j] - w[i] * v[j] : 0;
    matrix.diagonal[i] = std::exchange(u[i], 0);
    if (i == 0) break;
    matrix.beside[i - 1] = makeReflector(u, i);
    const Pass pass{v, w.data(), u, p.data()};
    for (Index r = 0; r < i; r += 2) pass.overRows(&a(r, 0), &a(r + 1, 0), r);
    simd::addScaled(p.data(), -simd::dot(u, p.data(), i) / 2, u, i);
    w.swap(p);
  }
}

// Several reflections are I − WᵀU, where row j of W is uⱼ − Σ (uₗ · uⱼ) wₗ over the earlier l.
void TridiagonalForm::reflect(Matrix& vectors) const {
  constexpr Index kRowsInCache = 64;
  const Index together = std::clamp<Index>(vectors.rows() / 4, 8, 40);
  for (const Range some : Blocks{vectors.cols() - 1, together}) {
    const Index length = some.end();
    const View<double> u = reflectors_.block(some.first + 2, 0, some.count, length);
    const Matrix overlaps = rowProducts<double>(u, u);
    Matrix w = Matrix::Zero(some.count, length);  // Negated.
    for (Index j = 0; j < some.count; ++j) {
      simd::addScaled(&w(j, 0), -1.0, u.row(j).data(), length);
      for (Index l = 0; l < j; ++l) simd::addScaled(&w(j, 0), -overlaps(l, j), &w(l, 0), length);
    }
    forEachBlock({vectors.rows(), kRowsInCache}, [&](Range range) {
      auto part = vectors.block(range.first, 0, range.count, length);
      addProduct<double>(part, rowProducts<double>(part, w), u);
    });
  }
}

}  // namespace lf

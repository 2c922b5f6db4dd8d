// Cuppen (1981): T is two halves plus a matrix of rank one, so in the halves' eigenvectors it is
// D + ρ z zᵀ. Its eigenvalues are the roots of f(λ) = 1 / ρ + Σ z² / (d − λ), and its vectors are
// z / (d − λ). They are orthogonal if z is made again from the roots (Gu and Eisenstat 1995).
#include "linalg/divide_and_conquer.h"

#include "linalg/conventions.h"
#include "linalg/products.h"
#include "linalg/simd.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

/// Σ z² / gap and its derivative by λ, over some of the poles.
struct PoleSums {
  double value;
  double slope;

  PoleSums(const double* z, const double* gaps, Index count) {
    simd::Doubles values{};
    simd::Doubles slopes{};
    const auto add = [&](simd::Doubles weight, simd::Doubles gap) {
      const simd::Doubles ratio = weight / gap;
      values = simd::madd(ratio, weight, values);
      slopes = simd::madd(ratio, ratio, slopes);
    };
    for (Index j = 0; j + 1 < count; j += 2) add(simd::load(z + j), simd::load(gaps + j));
    if (count % 2 == 1) add(simd::Doubles{z[count - 1], 0}, simd::splat(gaps[count - 1]));
    value = simd::sum(values);
    slope = simd::sum(slopes);
  }
};

/// D + ρ z zᵀ, where the d fall strictly, no z is 0, and ‖z‖² ≤ 2.
struct Secular {
  std::vector<double> d;
  std::vector<double> z;
  double rho;

  /// The root just above d[i]. It writes d − λ into `gaps`, each to full relative accuracy, since
  /// it measures λ from the nearer pole. Each step solves a model with two poles (Li 1993).
  double root(Index i, double* gaps) const {
    constexpr int kMostSteps = 200;
    const Index count = std::ssize(d);
    const double width = i == 0 ? 5 * rho : d[i - 1] - d[i];
    double origin = d[i];
    double low = 0;
    double high = width;
    double at = width / 2;
    for (int step = 0;; ++step) {
      for (Index j = 0; j < count; ++j) gaps[j] = (d[j] - origin) - at;
      const PoleSums above(z.data(), gaps, i);
      const PoleSums below(z.data() + i, gaps + i, count - i);
      const double f = 1 / rho + above.value + below.value;
      const double rounding = 4 * kEpsilon<double> * (1 / rho + above.value - below.value);
      if (!(std::abs(f) > rounding) || step == kMostSteps) break;
      if (step == 0 && i > 0 && f < 0) {
        origin = d[i - 1];
        at -= width;
        high = 0;
      }
      (f < 0 ? low : high) = at;
      double next = at + modelStep(f, above, below, i == 0 ? width - at : gaps[i - 1], gaps[i]);
      const bool isInside = next > low && next < high;
      if (!isInside) next = (low + high) / (low * high == 0 ? 16 : 2);
      if (next == low || next == high) break;
      at = next;
    }
    return origin + at;
  }

  static double modelStep(double f, PoleSums above, PoleSums below, double up, double down) {
    const double a = (up + down) * f - up * down * (above.slope + below.slope);
    const double b = up * down * f;
    const double c = f - up * above.slope - down * below.slope;
    const double root = std::sqrt(std::abs(a * a - 4 * b * c));
    return a <= 0 ? (a - root) / (2 * c) : 2 * b / (a + root);
  }

  [[nodiscard]] Eigenpairs solve() const {
    const Index count = std::ssize(d);
    Eigenpairs pairs{Vector(count), Matrix(count, count)};
    Matrix& gaps = pairs.vectors;
    parallelForIf(count > 200, count, [&](Index i) { pairs.values[i] = root(i, &gaps(i, 0)); });
    Vector weights = Vector::Ones(count);
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j < count; ++j) weights[j] *= gaps(i, j) / (i == j ? 1 : d[j] - d[i]);
    }
    for (Index j = 0; j < count; ++j)
      weights[j] = std::copysign(std::sqrt(std::abs(weights[j])), z[j]);
    for (Index i = 0; i < count; ++i) {
      double* row = &gaps(i, 0);
      for (Index j = 0; j < count; ++j) row[j] = weights[j] / row[j];
      const double factor = 1 / std::sqrt(simd::dot(row, row, count));
      for (Index j = 0; j < count; ++j) row[j] *= factor;
    }
    return pairs;
  }
};

/// Makes the eigenpairs of two halves into those of the whole.
class Merger {
 public:
  Merger(const Eigenpairs& top, const Eigenpairs& bottom, double coupling)
      : half_(top.values.size()),
        size_(half_ + bottom.values.size()),
        pairs_{Vector(size_), Matrix::Zero(size_, size_)},
        z_(size_),
        sides_(size_),
        rho_(std::abs(coupling)) {
    for (Index i = 0; i < size_; ++i) {
      const bool isTop = i < half_;
      const Eigenpairs& own = isTop ? top : bottom;
      const Index first = isTop ? 0 : half_;
      pairs_.values[i] = own.values[i - first];
      std::copy_n(&own.vectors(i - first, 0), own.values.size(), &pairs_.vectors(i, first));
      z_[i] = isTop ? pairs_.vectors(i, half_ - 1)
                    : std::copysign(1, coupling) * pairs_.vectors(i, half_);
      sides_[i] = isTop ? kTop : kBottom;
    }
  }

  Eigenpairs merged() && {
    const Indices live = deflate();
    Secular secular{{}, {}, rho_};
    for (const Index i : live) {
      secular.d.push_back(pairs_.values[i]);
      secular.z.push_back(z_[i]);
    }
    const Eigenpairs turn = secular.solve();
    combine(turn.vectors, live, kTop, {0, half_});
    combine(turn.vectors, live, kBottom, {half_, size_ - half_});
    for (Index i = 0; i < std::ssize(live); ++i) pairs_.values[live[i]] = turn.values[i];
    const Arrangement falling{descendingOrder(pairs_.values), Vector::Ones(size_)};
    return {falling.values(pairs_.values), falling.rows(pairs_.vectors)};
  }

 private:
  static constexpr Index kTop = 1;
  static constexpr Index kBottom = 2;

  /// Lists the pairs that the coupling changes by more than rounding. Of two with nearly one
  /// eigenvalue, a rotation leaves it only one to change.
  Indices deflate() {
    Vector& d = pairs_.values;
    const Indices order = descendingOrder(d);
    const double size = std::max({d[order.front()], -d[order.back()], rho_, 1e-40});
    const double rounding = 4 * kEpsilon<double> * size;
    Indices live;
    for (const Index q : order) {
      if (!(rho_ * std::abs(z_[q]) > rounding)) continue;
      const Index p = live.empty() ? q : live.back();
      const double length = std::sqrt(square(z_[p]) + square(z_[q]));
      const double cosine = z_[q] / length;
      const double sine = z_[p] / length;
      if (p != q && std::abs((d[p] - d[q]) * cosine * sine) <= rounding) {
        for (Index j = 0; j < size_; ++j) {
          const double ofP = pairs_.vectors(p, j);
          pairs_.vectors(p, j) = cosine * ofP - sine * pairs_.vectors(q, j);
          pairs_.vectors(q, j) = sine * ofP + cosine * pairs_.vectors(q, j);
        }
        const double moved = square(sine) * (d[p] - d[q]);
        d[p] -= moved;
        d[q] += moved;
        z_[q] = length;
        sides_[q] |= sides_[p];
        live.pop_back();
      }
      live.push_back(q);
    }
    return live;
  }

  /// Turns the live vectors in one side's columns, where half of them are still zero.
  void combine(const Matrix& turn, const Indices& live, Index side, Range columns) {
    constexpr Index kRowsInCache = 96;
    Indices used;
    for (Index i = 0; i < std::ssize(live); ++i) {
      if ((sides_[live[i]] & side) != 0) used.push_back(i);
    }
    Matrix old(std::ssize(used), columns.count);
    for (Index i = 0; i < old.rows(); ++i)
      std::copy_n(&pairs_.vectors(live[used[i]], columns.first), columns.count, &old(i, 0));
    forEachBlock({turn.rows(), kRowsInCache}, [&](Range range) {
      Matrix weights(range.count, old.rows());
      for (Index i = 0; i < range.count; ++i) {
        for (Index j = 0; j < old.rows(); ++j) weights(i, j) = turn(range.first + i, used[j]);
      }
      const Matrix turned = product<double>(weights, old);
      for (Index i = 0; i < range.count; ++i)
        std::copy_n(&turned(i, 0), columns.count,
                    &pairs_.vectors(live[range.first + i], columns.first));
    });
  }

  Index half_;
  Index size_;
  Eigenpairs pairs_;
  Vector z_;
  Indices sides_;  // Those in whose columns each vector is not zero.
  double rho_;
};

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion)
Eigenpairs divideAndConquer(const Tridiagonal& matrix, Eigenpairs (*solveSmall)(Tridiagonal)) {
  constexpr Index kLargestWhole = 40;
  const Index n = matrix.diagonal.size();
  if (n <= kLargestWhole) return solveSmall(matrix);
  const Index half = n / 2;
  const double coupling = matrix.beside[half - 1];
  Tridiagonal top{matrix.diagonal.head(half), matrix.beside.head(half - 1)};
  Tridiagonal bottom{matrix.diagonal.tail(n - half), matrix.beside.tail(n - half - 1)};
  top.diagonal[half - 1] -= std::abs(coupling);
  bottom.diagonal[0] -= std::abs(coupling);
  Merger merger(divideAndConquer(top, solveSmall), divideAndConquer(bottom, solveSmall), coupling);
  return std::move(merger).merged();
}

}  // namespace lf

// One plane at a time (Kaiser 1958). With a row's two loadings as a complex z, and
//   t = Σ z⁴ − γ (Σ z²)² / d,
// the best angle is arg(t) / 4, and it raises the criterion by (|t| − Re t) / 4.
#include "rotation/orthomax.h"

#include "linalg/decompositions.h"
#include "linalg/products.h"
#include "linalg/simd.h"

namespace lf {
namespace {

struct Complex {
  double real;
  double imaginary;

  [[nodiscard]] double length() const { return std::sqrt(square(real) + square(imaginary)); }

  /// A number of half the argument, in a form that does not cancel.
  [[nodiscard]] Complex halfway() const {
    if (real >= 0) return {length() + real, imaginary};
    return {std::abs(imaginary), std::copysign(length() - real, imaginary)};
  }
};

template <class T>
class Climb {
 public:
  /// Row c of `start` gives factor c from the given ones.
  Climb(const Matrix& loadings, double gamma, const Matrix& start)
      : weight_(gamma / static_cast<double>(loadings.rows())),
        width_(roundUp(loadings.rows(), kLanes)),
        rows_(Rows<T>::Zero(start.rows(), width_ + roundUp(start.cols(), kLanes))) {
    rows_.leftCols(loadings.rows()) = rowProducts<double>(start, loadings).cast<T>();
    rows_.middleCols(width_, start.cols()) = start.cast<T>();
  }

  /// Sweeps until no plane has a slope above `flat`, and tells whether it came to that.
  bool run(double flat, int mostSweeps) {
    for (int sweep = 0; sweep < mostSweeps; ++sweep) {
      // Over-relaxation: the longer a climb has taken, the more it pays to overshoot each angle.
      const double stretch = std::clamp(2 - 12.0 / (sweep + 8), 1.0, 1.9);
      bool moved = false;
      for (Index p = 0; p < rows_.rows(); ++p) {
        for (Index q = p + 1; q < rows_.rows(); ++q) moved |= turnPlane(p, q, flat, stretch);
      }
      if (!moved) return true;
    }
    return false;
  }

  [[nodiscard]] double criterion() const {
    const Matrix squares = rows_.leftCols(width_).template cast<double>().cwiseAbs2();
    return squares.squaredNorm() - weight_ * squares.rowwise().sum().squaredNorm();
  }

  /// In the form of `start`.
  [[nodiscard]] Matrix turn() const {
    return rows_.middleCols(width_, rows_.rows()).template cast<double>();
  }

 private:
  static constexpr Index kLanes = simd::kLanes<T>;

  Complex target(const T* x, const T* y) const {
    // With z² = u + 2 i v, z⁴ = u² − 4 v² + 4 i u v.
    simd::Pack<T> us{};
    simd::Pack<T> vs{};
    simd::Pack<T> uus{};
    simd::Pack<T> vvs{};
    simd::Pack<T> uvs{};
    for (Index i = 0; i < width_; i += kLanes) {
      const auto a = simd::load(x + i);
      const auto b = simd::load(y + i);
      const auto u = (a - b) * (a + b);
      const auto v = a * b;
      us += u;
      vs += v;
      uus = simd::madd(u, u, uus);
      vvs = simd::madd(v, v, vvs);
      uvs = simd::madd(u, v, uvs);
    }
    const double u = simd::sum(us);
    const double v = simd::sum(vs);
    return {simd::sum(uus) - 4.0 * simd::sum(vvs) - weight_ * (u * u - 4 * v * v),
            4 * (simd::sum(uvs) - weight_ * u * v)};
  }

  bool turnPlane(Index p, Index q, double flat, double stretch) {
    T* x = rows_.row(p).data();
    T* y = rows_.row(q).data();
    const Complex t = target(x, y);
    if (std::max(std::abs(t.imaginary), -t.real) <= flat) return false;
    const Complex quarter = t.halfway().halfway();
    const Complex step{quarter.real, stretch * quarter.imaginary};
    const double factor = 1 / step.length();
    const auto cosine = simd::splat(static_cast<T>(factor * step.real));
    const auto sine = simd::splat(static_cast<T>(factor * step.imaginary));
    for (Index i = 0, end = rows_.cols(); i < end; i += kLanes) {
      const auto a = simd::load(x + i);
      const auto b = simd::load(y + i);
      simd::store(x + i, simd::madd(cosine, a, sine * b));
      simd::store(y + i, cosine * b - sine * a);
    }
    return true;
  }

  double weight_;
  Index width_;
  Rows<T> rows_;  // A factor's loadings, then its row of the turn, each padded to whole vectors.
};

double sizeOf(const Matrix& loadings) { return loadings.rowwise().squaredNorm().squaredNorm(); }

/// Two factors have one plane, and so one maximum. Otherwise, as many as take little time.
Index randomStarts(Index d, Index k) {
  if (k == 2) return 0;
  const double work = square(static_cast<double>(k)) * static_cast<double>(d + k + 100);
  return std::min<Index>(32, static_cast<Index>(std::max(4e5 / work, std::min(8.0, 8e6 / work))));
}

}  // namespace

// The starts are compared roughly and in floats, and only the best is taken to the top.
Turn orthomax(const Matrix& loadings, double gamma, Seed seed) {
  constexpr Index kStartsThatMayAgree = 16;
  const Index k = loadings.cols();
  const double size = sizeOf(loadings);
  Random random(seed);
  Matrix best;
  double highest = -kInfinity;
  double lowest = kInfinity;
  for (Index start = 0; start <= randomStarts(loadings.rows(), k); ++start) {
    if (start == kStartsThatMayAgree && highest - lowest < 1e-4 * size) break;
    Climb<float> climb(loadings, gamma,
                       start == 0 ? Matrix::Identity(k, k) : randomOrthonormalRows(k, k, random));
    climb.run(3e-3 * size / square(static_cast<double>(k)), 200);
    const double height = climb.criterion();
    lowest = std::min(lowest, height);
    if (start > 0 && !(height > highest + 1e-5 * size)) continue;
    highest = height;
    best = climb.turn();
  }
  return orthomaxFrom(best.transpose(), loadings, gamma);
}

Turn orthomaxFrom(const Matrix& start, const Matrix& loadings, double gamma) {
  Matrix rows = start.transpose();
  Random random(kDefaultSeed);
  orthonormalizeRows(rows, 0, random);
  Climb<double> climb(loadings, gamma, rows);
  const bool converged = climb.run(4e-11 * sizeOf(loadings), 2000);
  return {climb.turn().transpose(), converged};
}

}  // namespace lf

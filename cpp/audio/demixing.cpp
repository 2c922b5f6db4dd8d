#include "audio/demixing.h"

#include <algorithm>

namespace lf {
namespace {

/// det(A − λ B) = det A − 2 λ this + λ² det B
double mixedDeterminant(const PairCovariance& a, const PairCovariance& b) {
  return (a.first * b.second + a.second * b.first) / 2 - std::real(a.cross * std::conj(b.cross));
}

/// The row u that solves (A − λ B) uᴴ = 0, scaled so that u V uᴴ = 1.
std::array<Complex, 2> eigenvector(const PairCovariance& a, const PairCovariance& b, double lambda,
                                   const PairCovariance& v) {
  const double p = a.first - lambda * b.first;
  const double r = a.second - lambda * b.second;
  const Complex q = a.cross - lambda * b.cross;
  const bool firstRowIsFirmer = std::abs(p) * v.second > std::abs(r) * v.first;
  const Complex u0 = firstRowIsFirmer ? -std::conj(q) : r;
  const Complex u1 = firstRowIsFirmer ? p : -q;
  const double power = std::norm(u0) * v.first + std::norm(u1) * v.second +
                       2 * std::real(u0 * v.cross * std::conj(u1));
  const double scale = 1 / std::sqrt(power);
  return {scale * u0, scale * u1};
}

}  // namespace

Order bestOrder(const Scores& scores, Index count) {
  Order order = kSameOrder;
  Order best = order;
  double bestTotal = -kInfinity;
  for (bool more = true; more; more = std::next_permutation(order.begin(), order.begin() + count)) {
    double total = 0;
    for (Index k = 0; k < count; ++k) total += scores(order[k], k);
    if (total > bestTotal) std::tie(best, bestTotal) = std::pair(order, total);
  }
  return best;
}

PairCovariance PairCovariance::ofNoise(const Demixing& w, Index a, Index b,
                                       const Variances& noise) {
  PairCovariance sum{};
  for (Index c = 0; c < w.cols(); ++c) {
    sum.first += noise[c] * std::norm(w(a, c));
    sum.second += noise[c] * std::norm(w(b, c));
    sum.cross += noise[c] * w(a, c) * std::conj(w(b, c));
  }
  return sum;
}

double PairCovariance::multiplesOf(const PairCovariance& other) const {
  const double half = mixedDeterminant(*this, other);
  const double spread = std::max(square(half) - determinant() * other.determinant(), 0.0);
  return half > 0 ? std::max(determinant(), 0.0) / (half + std::sqrt(spread)) : 0;
}

PairUnmixing bestPairUnmixing(const PairCovariance& forFirst, const PairCovariance& forSecond) {
  PairCovariance a = forFirst;
  PairCovariance b = forSecond;
  // The sums were made in float, and must stay positive definite despite its rounding.
  for (double* diagonal : {&a.first, &a.second, &b.first, &b.second}) *diagonal *= 1 + 2e-6;
  const double detA = a.determinant();
  const double detB = b.determinant();
  const double half = mixedDeterminant(a, b);
  const double spread = square(half) - detA * detB;
  // With equal eigenvalues nothing tells the outputs apart, and they stay as they are.
  const bool distinct = detA > 0 && detB > 0 && spread > 1e-8 * square(half);
  if (!distinct) return {1, 0, 0, 1};
  const double root = half + std::sqrt(spread);
  const auto first = eigenvector(a, b, detA / root, a);
  const auto second = eigenvector(a, b, root / detB, b);
  return {first[0], first[1], second[0], second[1]};
}

void unmixPair(Demixing& w, Index a, Index b, const PairUnmixing& pair) {
  for (Index c = 0; c < w.cols(); ++c) {
    const Complex first = w(a, c);
    w(a, c) = pair[0] * first + pair[1] * w(b, c);
    w(b, c) = pair[2] * first + pair[3] * w(b, c);
  }
}

Demixing times(const Demixing& a, const Demixing& b) {
  Demixing product(a.rows(), b.cols());
  for (Index i = 0; i < a.rows(); ++i) {
    for (Index j = 0; j < b.cols(); ++j) {
      Complex sum;
      for (Index k = 0; k < a.cols(); ++k) sum += a(i, k) * b(k, j);
      product(i, j) = sum;
    }
  }
  return product;
}

// Gauss–Jordan. Eigen's LU for this one type would add more to the binary than all of this folder.
Demixing mixingOf(Demixing w) {
  const Index n = w.rows();
  Demixing inverse = Demixing::Identity(n, n);
  for (Index p = 0; p < n; ++p) {
    Index pivot = p;
    for (Index i = p + 1; i < n; ++i)
      pivot = std::norm(w(i, p)) > std::norm(w(pivot, p)) ? i : pivot;
    const Complex reciprocal = std::conj(w(pivot, p)) / std::norm(w(pivot, p));
    for (Index j = 0; j < n; ++j) {
      w(p, j) = reciprocal * std::exchange(w(pivot, j), w(p, j));
      inverse(p, j) = reciprocal * std::exchange(inverse(pivot, j), inverse(p, j));
    }
    for (Index i = 0; i < n; ++i) {
      const Complex factor = w(i, p);
      for (Index j = 0; j < n && i != p; ++j) {
        w(i, j) -= factor * w(p, j);
        inverse(i, j) -= factor * inverse(p, j);
      }
    }
  }
  return inverse;
}

Demixing asFirstChannelHears(const Demixing& w) {
  const Demixing mixing = mixingOf(w);
  Demixing scaled = w;
  for (Index k = 0; k < w.rows(); ++k) {
    for (Index c = 0; c < w.cols(); ++c) scaled(k, c) *= mixing(0, k);
  }
  return scaled;
}

}  // namespace lf

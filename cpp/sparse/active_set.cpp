#include "sparse/active_set.h"

#include <algorithm>
#include <array>

#include "linalg/simd.h"

namespace lf {

using simd::kLanes;
using simd::load;
using simd::Pack;

template <class T>
ActiveSet<T>::ActiveSet(Index paddedAtoms, Index capacity)
    : coefficients_(capacity),
      step_(roundUp(capacity, kLanes<T>)),
      input_(Row<T>::Zero(roundUp(capacity, kLanes<T>))),
      weights_(capacity),
      factor_(std::min<Index>(capacity, 32), input_.size()),
      correlations_(paddedAtoms) {
  members_.reserve(capacity);
}

template <class T>
void ActiveSet<T>::reset(const T* projections) {
  projections_ = projections;
  members_.clear();
}

template <class T>
bool ActiveSet<T>::contains(Index atom) const {
  return std::ranges::any_of(members_, [&](const Member& member) { return member.atom == atom; });
}

template <class T>
double ActiveSet<T>::explainedEnergy() const {
  double energy = 0;
  for (Index j = 0; j < size(); ++j) {
    energy += static_cast<double>(coefficients_[j]) * projections_[members_[j].atom];
  }
  return energy;
}

// c = Wᵀx − Σ hⱼ Gⱼ, eight vectors at a time, with the maximum found on the way.
template <class T>
template <bool Weighted>
auto ActiveSet<T>::findStrongest(bool positiveOnly, const T* weights) -> Candidate {
  constexpr Index kPacks = 8;
  constexpr Index kChunk = kPacks * kLanes<T>;
  const auto keptBits = ~std::bit_cast<simd::Bits<T>>(simd::splat(positiveOnly ? T(0) : T(-0.0)));
  const auto strength = [&](Pack<T> c, Index at) {
    const auto size = std::bit_cast<Pack<T>>(std::bit_cast<simd::Bits<T>>(c) & keptBits);
    return Weighted ? size * load(weights + at) : size;
  };
  const Index count = size();
  const Member* members = members_.data();
  const T* coefficients = coefficients_.data();
  T* correlations = correlations_.data();
  T best = 0;
  Index bestChunk = -1;
  for (Index first = 0; first < correlations_.size(); first += kChunk) {
    std::array<Pack<T>, kPacks> c{};
#pragma GCC unroll 8
    for (Index p = 0; p < kPacks; ++p) c[p] = load(projections_ + first + p * kLanes<T>);
    for (Index j = 0; j < count; ++j) {
      const Pack<T> scale = simd::splat(-coefficients[j]);
      const T* gram = members[j].gramRow + first;
#pragma GCC unroll 8
      for (Index p = 0; p < kPacks; ++p) c[p] = simd::madd(scale, load(gram + p * kLanes<T>), c[p]);
    }
    std::array<Pack<T>, kPacks / 2> tops{};
#pragma GCC unroll 4
    for (Index p = 0; p < kPacks; p += 2) {
      const Index at = first + p * kLanes<T>;
      simd::store(correlations + at, c[p]);
      simd::store(correlations + at + kLanes<T>, c[p + 1]);
      tops[p / 2] = simd::max(strength(c[p], at), strength(c[p + 1], at + kLanes<T>));
    }
    const T chunkBest =
        simd::largest(simd::max(simd::max(tops[0], tops[1]), simd::max(tops[2], tops[3])));
    bestChunk = chunkBest > best ? first : bestChunk;
    best = simd::larger(best, chunkBest);
  }
  if (bestChunk < 0) return {0, 0};

  std::uint32_t matches = 0;
#pragma GCC unroll 8
  for (Index p = 0; p < kPacks; ++p) {
    const Index at = bestChunk + p * kLanes<T>;
    const auto equal = strength(load(correlations + at), at) == simd::splat(best);
    matches |= simd::laneBits<T>(equal) << static_cast<unsigned>(p * kLanes<T>);
  }
  const Index atom = bestChunk + std::countr_zero(matches);
  return {atom, correlations[atom]};
}

template <class T>
auto ActiveSet<T>::strongest(bool positiveOnly, const T* weights) -> Candidate {
  return weights != nullptr ? findStrongest<true>(positiveOnly, weights)
                            : findStrongest<false>(positiveOnly, weights);
}

/// step = RᵀR input, over the first `count` members.
template <class T>
void ActiveSet<T>::applyInverse(Index count) {
  const T* input = input_.data();
  const T* factor = factor_.data();
  const Index stride = factor_.cols();
  T* weights = weights_.data();
  for (Index i = 0; i < count; ++i) {
    Pack<T> products{};
    for (Index j = 0; j <= i; j += kLanes<T>) {
      products = simd::madd(load(factor + i * stride + j), load(input + j), products);
    }
    weights[i] = simd::sum(products);
  }
  for (Index j = 0; j < count; j += kLanes<T>) {
    Pack<T> sum{};
    for (Index i = j; i < count; ++i) {
      sum = simd::madd(simd::splat(weights[i]), load(factor + i * stride + j), sum);
    }
    simd::store(step_.data() + j, sum);
  }
}

// With g the atom's Gram entries and u = (G_AA)⁻¹ g, the new row is (−u, 1) / √(Gⱼⱼ − gᵀu).
template <class T>
T ActiveSet<T>::factorRow(Index position) {
  const Member& newest = members_[position];
  for (Index j = 0; j < position; ++j) input_[j] = newest.gramRow[members_[j].atom];
  applyInverse(position);
  const T squaredNorm = newest.gramRow[newest.atom];
  T outside = squaredNorm;
  for (Index j = 0; j < position; ++j) outside -= square(weights_[j]);
  const T scale = 1 / std::sqrt(std::max(outside, kDependent * squaredNorm));

  T* row = factor_.row(position).data();
  simd::store(row + position / kLanes<T> * kLanes<T>, Pack<T>{});
  for (Index j = 0; j < position; j += kLanes<T>) {
    simd::store(row + j, simd::splat(-scale) * load(step_.data() + j));
  }
  row[position] = scale;
  return outside / squaredNorm;
}

template <class T>
T ActiveSet<T>::add(const Member& member) {
  if (size() == factor_.rows()) factor_.conservativeResize(2 * size(), Eigen::NoChange);
  coefficients_[size()] = 0;
  members_.push_back(member);
  return factorRow(size() - 1);
}

template <class T>
void ActiveSet<T>::removeAt(Index position) {
  members_.erase(members_.begin() + position);
  for (Index j = position; j < size(); ++j) {
    coefficients_[j] = coefficients_[j + 1];
    factorRow(j);
  }
}

template <class T>
const T* ActiveSet<T>::stepForNewest(T excess) {
  const T* row = factor_.row(size() - 1).data();
  const Pack<T> scale = simd::splat(excess * row[size() - 1]);
  for (Index j = 0; j < size(); j += kLanes<T>)
    simd::store(step_.data() + j, scale * load(row + j));
  return step_.data();
}

template <class T>
const T* ActiveSet<T>::stepToOptimum(T lambda) {
  for (Index i = 0; i < size(); ++i) {
    const Member& member = members_[i];
    T excess = projections_[member.atom] - lambda * member.sign;
    for (Index j = 0; j < size(); ++j)
      excess -= member.gramRow[members_[j].atom] * coefficients_[j];
    input_[i] = excess;
  }
  applyInverse(size());
  return step_.data();
}

template class ActiveSet<float>;
template class ActiveSet<double>;

}  // namespace lf

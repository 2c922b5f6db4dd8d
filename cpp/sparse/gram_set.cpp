#include "sparse/gram_set.h"

#include <array>

#include "linalg/products.h"

namespace lf {
namespace {

using simd::kLanes;
using simd::load;
using simd::madd;
using simd::Pack;
using simd::splat;

constexpr Index kPacks = 8;
template <class T>
constexpr Index kChunk = kPacks * kLanes<T>;  // The atoms whose correlations fit the registers.
constexpr Index kBand = 4;  // Rows of R are read this many at a time, and padded to suit.

template <class T>
constexpr T kRounding = 16 * static_cast<T>(kEpsilon<T>);

/// √ε: what is this small has kept half of its digits.
template <class T>
constexpr T kHalfPrecision = static_cast<T>(std::is_same_v<T, float> ? 3.5e-4 : 1.5e-8);

/// 0 for an atom that has no length.
template <class T>
Row<T> inverseRoots(const Row<double>& squaredLengths) {
  return (squaredLengths.array() > 0).select(squaredLengths.array().rsqrt(), 0).template cast<T>();
}

template <class T>
Pack<T> magnitudes(Pack<T> correlations, bool positiveOnly) {
  const auto kept = ~std::bit_cast<simd::Bits<T>>(splat(positiveOnly ? T(0) : T(-0.0)));
  return std::bit_cast<Pack<T>>(std::bit_cast<simd::Bits<T>>(correlations) & kept);
}

}  // namespace

template <class T>
GramTables<T>::GramTables(const Rows<T>& atoms, const CodingRule& rule, Index expectedRows)
    : atomCount(atoms.rows()), columns(Rows<T>::Zero(atoms.cols(), roundUp(atomCount, kChunk<T>))) {
  columns.leftCols(atomCount) = atoms.transpose();
  if (16 * expectedRows > atomCount) {
    gram = Rows<T>::Zero(columns.cols(), columns.cols());
    addGram<T>(gram, columns);
    mirrorLower(gram);
  }
  Row<double> squaredLengths = Row<double>::Zero(columns.cols());
  for (Index j = 0; j < atomCount; ++j) {
    const T* atom = atoms.row(j).data();
    squaredLengths[j] = simd::dot(atom, atom, atoms.cols());
    if (std::isnormal(static_cast<T>(squaredLengths[j]))) continue;
    squaredLengths[j] = atoms.row(j).template cast<double>().squaredNorm();
  }
  const Row<T> inverses = inverseRoots<T>(squaredLengths);
  unevenness = static_cast<T>(inverses.maxCoeff() * std::sqrt(squaredLengths.maxCoeff()));
  const double offUnit = (squaredLengths.head(atomCount).array() - 1).abs().maxCoeff();
  if (!rule.isLasso() && offUnit > kRounding<T>) weights = inverses;
}

template <class T>
GramSet<T>::GramSet(const GramTables<T>& tables, const CodingRule& rule)
    : Base(rule, tables.atomCount, tables.columns.rows()),
      tables_(&tables),
      lambda_(static_cast<T>(rule.lambda)),
      gramRows_(this->capacity()),
      squaredLengths_(Row<T>::Zero(roundUp(this->capacity(), kBand) + 2 * kBand)),
      input_(squaredLengths_),
      step_(squaredLengths_),
      factor_(std::min<Index>(this->capacity(), 32), input_.size()),
      correlations_(tables.columns.cols()),
      chunkStrengths_(tables.columns.cols() / kChunk<T>) {}

template <class T>
bool GramSet<T>::solve(const T* x, const T* observed, const T* projections, Codes<T>& codes) {
  const Index d = tables_->columns.rows();
  x_ = x;
  observed_ = observed;
  projections_ = projections;
  weights_ = tables_->weights.size() > 0 ? tables_->weights.data() : nullptr;
  if (observed != nullptr && !rule.isLasso()) weights_ = observedWeights();
  if (rule.maxResidual > 0)
    energy_ = Eigen::Map<const Row<T>>(x, d).template cast<double>().squaredNorm();
  slack_ = 0;
  nextChunk_ = chunkStrengths_.size();
  ownGramRows_.clear();

  const Index count = observed != nullptr ? std::lround(simd::dot(observed, observed, d)) : d;
  if (!this->search(count)) return false;
  // With next to no λ, the rounding of a long atom's correlation can hide that of a short one.
  if (rule.isLasso() && tables_->unevenness > 16 && slack_ > kHalfPrecision<T> * lambda_) {
    return false;
  }
  write(codes);
  return true;
}

/// Makes c = Wᵀx − Σ hⱼ Gⱼ and each chunk's largest, and returns the strongest chunk or −1.
template <class T>
template <bool Weighted>
Index GramSet<T>::scan() {
  const bool positiveOnly = rule.nonnegative;
  const T* weights = weights_;
  const auto strength = [&](Pack<T> c, Index at) {
    return Weighted ? magnitudes<T>(c, positiveOnly) * load(weights + at)
                    : magnitudes<T>(c, positiveOnly);
  };
  const Index count = size();
  const Index chunks = chunkStrengths_.size();
  const T* const* gramRows = gramRows_.data();
  const T* h = coefficients.data();
  T* correlations = correlations_.data();
  T* chunkStrengths = chunkStrengths_.data();
  const auto subtract = [&](const T* from, Index first, Index begin, Index end)
                            __attribute__((always_inline)) {
                              std::array<Pack<T>, kPacks> c{};
#pragma GCC unroll 8
                              for (Index p = 0; p < kPacks; ++p)
                                c[p] = load(from + first + p * kLanes<T>);
                              for (Index j = begin; j < end; ++j) {
                                const Pack<T> scale = splat(-h[j]);
                                const T* gram = gramRows[j] + first;
#pragma GCC unroll 8
                                for (Index p = 0; p < kPacks; ++p)
                                  c[p] = madd(scale, load(gram + p * kLanes<T>), c[p]);
                              }
#pragma GCC unroll 8
                              for (Index p = 0; p < kPacks; ++p)
                                simd::store(correlations + first + p * kLanes<T>, c[p]);
                              return c;
                            };
  // Memory delivers a few rows side by side much faster than many.
  constexpr Index kStreams = 8;
  const T* partial = projections_;
  Index done = 0;
  for (; count - done > 2 * kStreams; done += kStreams, partial = correlations) {
    for (Index chunk = 0; chunk < chunks; ++chunk) {
      subtract(partial, chunk * kChunk<T>, done, done + kStreams);
    }
  }

  T best = 0;
  Index bestChunk = -1;
  for (Index chunk = 0, first = 0; chunk < chunks; ++chunk, first += kChunk<T>) {
    const std::array<Pack<T>, kPacks> c = subtract(partial, first, done, count);
    std::array<Pack<T>, kPacks / 2> tops{};
#pragma GCC unroll 4
    for (Index p = 0; p < kPacks; p += 2) {
      const Index at = first + p * kLanes<T>;
      tops[p / 2] = simd::max(strength(c[p], at), strength(c[p + 1], at + kLanes<T>));
    }
    const T top =
        simd::largest(simd::max(simd::max(tops[0], tops[1]), simd::max(tops[2], tops[3])));
    chunkStrengths[chunk] = top;
    bestChunk = top > best ? chunk : bestChunk;
    best = simd::larger(best, top);
  }
  return bestChunk;
}

template <class T>
template <bool Weighted>
Index GramSet<T>::strongestIn(Index chunk) const {
  const Pack<T> top = splat(chunkStrengths_[chunk]);
  std::uint32_t matches = 0;
#pragma GCC unroll 8
  for (Index p = 0; p < kPacks; ++p) {
    const Index at = chunk * kChunk<T> + p * kLanes<T>;
    Pack<T> strengths = magnitudes<T>(load(correlations_.data() + at), rule.nonnegative);
    if constexpr (Weighted) strengths *= load(weights_ + at);
    matches |= simd::laneBits<T>(strengths == top) << static_cast<unsigned>(p * kLanes<T>);
  }
  return chunk * kChunk<T> + std::countr_zero(matches);
}

template <class T>
T GramSet<T>::correlationNow(Index atom) const {
  T correlation = projections_[atom];
  for (Index j = 0; j < size(); ++j) correlation -= gramRows_[j][atom] * coefficients[j];
  return correlation;
}

template <class T>
Violator<T> GramSet<T>::violator(Index atom, T correlation) const {
  const T sign = std::copysign(T{1}, correlation);
  return {atom, sign, correlation - lambda_ * sign};
}

// A scan costs atoms × members. The lasso's optimum does not depend on the order in which atoms
// enter, so with many members one scan also serves the strongest atom of each other chunk, if that
// is still nearly as strong when its turn comes.
template <class T>
std::optional<Violator<T>> GramSet<T>::findViolator() {
  constexpr Index kManyMembers = 12;
  while (nextChunk_ < chunkStrengths_.size()) {
    const Index chunk = nextChunk_++;
    if (!(chunkStrengths_[chunk] > runnerUpBar_)) continue;
    const Index atom = strongestIn<false>(chunk);
    const T correlation = correlationNow(atom);
    const T strength = rule.nonnegative ? correlation : std::abs(correlation);
    if (strength > runnerUpBar_ && !this->contains(atom)) return violator(atom, correlation);
  }

  const Index chunk = weights_ != nullptr ? scan<true>() : scan<false>();
  if (chunk < 0) return std::nullopt;
  const T strength = chunkStrengths_[chunk];
  if (size() == 0) slack_ = kRounding<T> * strength;
  const T leeway = size() >= 3 * kManyMembers ? static_cast<T>(rule.leeway) * lambda_ : 0;
  if (strength <= lambda_ + slack_ + leeway) return std::nullopt;
  const Index atom = weights_ != nullptr ? strongestIn<true>(chunk) : strongestIn<false>(chunk);
  if (this->contains(atom)) return std::nullopt;
  if (size() >= kManyMembers && rule.isLasso()) {
    nextChunk_ = 0;
    runnerUpBar_ = lambda_ + std::max(slack_, (strength - lambda_) / 4);
  }
  return violator(atom, correlations_[atom]);
}

template <class T>
bool GramSet<T>::membersAreOptimal() const {
  bool optimal = true;
  for (const auto& [atom, sign] : members) {
    const T weight = weights_ != nullptr ? weights_[atom] : 1;
    optimal &= std::abs(correlations_[atom] - lambda_ * sign) * weight <= 4 * slack_;
  }
  return optimal;
}

// ‖r‖² = ‖x‖² − hᵀWᵀx at a least-squares solution, for as long as that difference has digits left.
template <class T>
double GramSet<T>::squaredResidual() const {
  double left = energy_;
  for (Index j = 0; j < size(); ++j) {
    left -= static_cast<double>(coefficients[j]) * projections_[members[j].atom];
  }
  if (left > kHalfPrecision<T> * energy_) return left;
  left = 0;
  for (Index i = 0; i < tables_->columns.rows(); ++i) {
    double residual = x_[i];
    for (Index j = 0; j < size(); ++j) {
      residual -= static_cast<double>(coefficients[j]) * tables_->columns(i, members[j].atom);
    }
    if (observed_ == nullptr || observed_[i] != 0) left += square(residual);
  }
  return left;
}

// For unit atoms, the squares of R's rows add up to the trace of (G_AA)⁻¹: the factor by which
// rounding grows.
template <class T>
bool GramSet<T>::accept() const {
  if (size() == 0) return false;
  const T* row = factor_.row(size() - 1).data();
  Pack<T> growth{};
  for (Index j = 0; j < size(); j += kLanes<T>) {
    growth = madd(load(row + j) * load(squaredLengths_.data() + j), load(row + j), growth);
  }
  return simd::sum(growth) * kHalfPrecision<T> < 1;
}

/// step = RᵀR input over the first `count` members. Returns ‖R input‖².
template <class T>
T GramSet<T>::applyInverse(Index count) {
  const T* input = input_.data();
  T* step = step_.data();
  T squaredNorm = 0;
  for (Index first = 0; first < count; first += kBand) {
    std::array<const T*, kBand> rows{};
    std::array<Pack<T>, kBand> sums{};
#pragma GCC unroll 4
    for (Index i = 0; i < kBand; ++i) rows[i] = factor_.row(std::min(first + i, count - 1)).data();
    for (Index j = 0; j < first + kBand; j += kLanes<T>) {
#pragma GCC unroll 4
      for (Index i = 0; i < kBand; ++i) sums[i] = madd(load(rows[i] + j), load(input + j), sums[i]);
    }
#pragma GCC unroll 4
    for (Index i = 0; i < kBand; ++i) {
      const T weight = first + i < count ? simd::sum(sums[i]) : 0;
      squaredNorm += weight * weight;
      sums[i] = splat(weight);
    }
    for (Index j = 0; j < first + kBand; j += kLanes<T>) {
      Pack<T> sum = j < first ? load(step + j) : Pack<T>{};
#pragma GCC unroll 4
      for (Index i = 0; i < kBand; ++i) sum = madd(sums[i], load(rows[i] + j), sum);
      simd::store(step + j, sum);
    }
  }
  return squaredNorm;
}

// With g the atom's Gram entries and u = (G_AA)⁻¹ g, the new row is (−u, 1) / √(Gⱼⱼ − gᵀu). An atom
// within the others' span gets a tiny root, and so a long step that pushes one of them out.
template <class T>
void GramSet<T>::factorNewest() {
  const Index position = size() - 1;
  if (position == factor_.rows()) factor_.conservativeResize(2 * position, Eigen::NoChange);
  const T* gram = gramRows_[position] = gramRow(members[position].atom);
  for (Index j = 0; j < position; ++j) input_[j] = gram[members[j].atom];
  const T squaredLength = squaredLengths_[position] = gram[members[position].atom];
  const T outside = squaredLength - applyInverse(position);
  const T scale = 1 / std::sqrt(simd::larger(outside, 4 * kRounding<T> * squaredLength));

  T* row = factor_.row(position).data();
  for (Index j = 0; j < kBand; j += kLanes<T>) {
    simd::store(row + position / kBand * kBand + j, Pack<T>{});
  }
  for (Index j = 0; j < position; j += kLanes<T>) {
    simd::store(row + j, splat(-scale) * load(step_.data() + j));
  }
  row[position] = scale;
}

// Rotations gather the member's column of R into one row. The others, without that column, are the
// factor for the other members.
template <class T>
void GramSet<T>::unfactor(Index position) {
  T* gathered = step_.data();
  for (Index j = 0; j < roundUp(size(), kBand); j += kLanes<T>) {
    simd::store(gathered + j, j <= position ? load(&factor_(position, j)) : Pack<T>{});
  }
  for (Index i = position + 1; i < size(); ++i) {
    const T* from = factor_.row(i).data();
    T* to = factor_.row(i - 1).data();
    const T inverse = 1 / std::sqrt(square(gathered[position]) + square(from[position]));
    const Pack<T> cosine = splat(gathered[position] * inverse);
    const Pack<T> sine = splat(from[position] * inverse);
    const Index end = roundUp(i + 1, kBand);
    for (Index j = 0; j < end; j += kLanes<T>) {
      const Pack<T> own = load(from + j);
      const Pack<T> other = load(gathered + j);
      simd::store(to + j, cosine * own - sine * other);
      simd::store(gathered + j, cosine * other + sine * own);
    }
    to[end] = 0;
    for (Index j = position; j < end; j += kLanes<T>) simd::store(to + j, load(to + j + 1));
    gramRows_[i - 1] = gramRows_[i];
    squaredLengths_[i - 1] = squaredLengths_[i];
  }
}

template <class T>
const T* GramSet<T>::stepForNewest(T excess) {
  const T* row = factor_.row(size() - 1).data();
  const Pack<T> scale = splat(excess * row[size() - 1]);
  for (Index j = 0; j < size(); j += kLanes<T>)
    simd::store(step_.data() + j, scale * load(row + j));
  return step_.data();
}

template <class T>
const T* GramSet<T>::stepToOptimum() {
  for (Index i = 0; i < size(); ++i) {
    input_[i] = correlationNow(members[i].atom) - lambda_ * members[i].sign;
  }
  applyInverse(size());
  return step_.data();
}

/// A row with gaps has a Gram matrix of its own, of which only the rows in use are made.
template <class T>
const T* GramSet<T>::gramRow(Index atom) {
  if (observed_ == nullptr && tables_->gram.size() > 0) return tables_->gram.row(atom).data();
  const Rows<T>& w = tables_->columns;
  Row<T> entries = w.col(atom).transpose();
  if (observed_ != nullptr)
    entries.array() *= Eigen::Map<const Row<T>>(observed_, w.rows()).array();
  T* row = ownGramRows_.emplace_back(Row<T>::Zero(w.cols())).data();
  addCombination<T>(row, entries.data(), w);
  return row;
}

template <class T>
const T* GramSet<T>::observedWeights() {
  if (squaredColumns_.size() == 0) squaredColumns_ = tables_->columns.cwiseAbs2();
  ownWeights_ = Row<T>::Zero(squaredColumns_.cols());
  addCombination<T>(ownWeights_.data(), observed_, squaredColumns_);
  const T negligible = square(static_cast<T>(kEpsilon<T>)) * ownWeights_.maxCoeff();
  ownWeights_ = (ownWeights_.array() > negligible).select(ownWeights_.array().sqrt().inverse(), 0);
  return ownWeights_.data();
}

/// Leaves out what a tie left of a coefficient that is zero.
template <class T>
void GramSet<T>::write(Codes<T>& codes) {
  Index count = 0;
  for (Index j = 0; j < size(); ++j) {
    const T weight = weights_ != nullptr ? weights_[members[j].atom] : 1;
    members[count] = members[j];
    coefficients[count] = coefficients[j];
    const T pull = std::abs(coefficients[j]) * squaredLengths_[j] * weight * tables_->unevenness;
    count += pull <= slack_ ? 0 : 1;
  }
  codes.appendRow(count, [&](Index j) { return members[j].atom; }, coefficients.data());
}

template struct GramTables<float>;
template struct GramTables<double>;
template class GramSet<float>;
template class GramSet<double>;

}  // namespace lf

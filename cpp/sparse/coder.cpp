#include "sparse/coder.h"

#include <algorithm>

#include "linalg/products.h"
#include "runtime/finite.h"
#include "sparse/active_set.h"

namespace lf {
namespace {

template <class T>
Row<T> inverseRoots(const Row<T>& squaredNorms) {
  const T negligible = square(static_cast<T>(kEpsilon<T>)) * squaredNorms.maxCoeff();
  return (squaredNorms.array() > negligible).select(squaredNorms.array().sqrt().inverse(), 0);
}

}  // namespace

template <class T>
class Coder<T>::RowSolver {
 public:
  explicit RowSolver(const Coder& coder)
      : coder_(coder),
        rule_(coder.rule_),
        active_(coder.columns_.cols(), std::min(coder.atomCount_, coder.columns_.rows() + 1)) {}

  /// `x` has zeros in its gaps. `observed` is 1 or 0 for each entry, or null if there is no gap.
  void solve(const T* x, const T* observed, const T* projections, Result& result) {
    observed_ = observed;
    ownGramRows_.clear();
    active_.reset(projections);
    sound_ = true;
    if (rule_.method == CodingMethod::kLasso) {
      lasso();
    } else {
      pursuit(x);
    }
    result.doubtful |= !sound_;
    write(result.codes);
  }

 private:
  using Candidate = typename ActiveSet<T>::Candidate;

  // Feature-sign search (Lee, Battle, Raina and Ng 2007): add the atom that most breaks
  // |wⱼᵀ r| ≤ λ, and solve for the members with their signs fixed.
  void lasso() {
    const auto lambda = static_cast<T>(rule_.lambda);
    Candidate next = active_.strongest(rule_.nonnegative);
    const T slack = 16 * static_cast<T>(kEpsilon<T>) * std::abs(next.correlation);
    const Index mostSteps = 20 * std::min(coder_.atomCount_, coder_.columns_.rows()) + 50;
    for (Index step = 0, polishes = 0;; ++step) {
      const bool violates = std::abs(next.correlation) > lambda + slack;
      if (violates && !active_.contains(next.atom) && !active_.isFull() && step < mostSteps) {
        if (!enter(next, lambda)) return;
      } else if (!violates && worstMemberError(lambda) <= 4 * slack) {
        return;
      } else if (++polishes <= 3) {
        advance(active_.stepToOptimum(lambda), lambda);
      } else {
        sound_ = false;
        return;
      }
      next = active_.strongest(rule_.nonnegative);
    }
  }

  // Batch OMP (Rubinstein, Zibulevsky and Elad 2008): the residual itself is never formed.
  void pursuit(const T* x) {
    const Index d = coder_.columns_.rows();
    double allowed = square(rule_.maxResidual);
    const T* weights = coder_.weights_.size() > 0 ? coder_.weights_.data() : nullptr;
    Index most = std::min(rule_.maxNonzeros, d);
    if (observed_ != nullptr) {
      const T count = simd::dot(observed_, observed_, d);
      allowed *= count / static_cast<double>(d);
      most = std::min(most, static_cast<Index>(count));
      weights = observedWeights();
    }
    const double whole = Eigen::Map<const Row<T>>(x, d).template cast<double>().squaredNorm();
    double energy = whole;
    T negligible = 0;
    for (Index step = 0; active_.size() < most && !active_.isFull() && step < 4 * most; ++step) {
      if (allowed > 0 && energy <= allowed) break;
      const Candidate next = active_.strongest(rule_.nonnegative, weights);
      const T strength = std::abs(next.correlation) * (weights != nullptr ? weights[next.atom] : 1);
      if (step == 0) negligible = 16 * static_cast<T>(kEpsilon<T>) * strength;
      if (strength <= negligible || active_.contains(next.atom) || !enter(next, 0)) break;
      // ‖r‖² = ‖x‖² − hᵀWᵀx at a least-squares solution.
      if (allowed > 0) energy = whole - active_.explainedEnergy();
    }
  }

  bool enter(const Candidate& next, T lambda) {
    const T sign = next.correlation > 0 ? 1 : -1;
    const T share = active_.add({next.atom, gramRow(next.atom), sign});
    if (share < 2000 * static_cast<T>(kEpsilon<T>)) sound_ = false;
    const T* step = active_.stepForNewest(next.correlation - lambda * sign);
    // An atom within the others' span is of use only if it pushes one of them out.
    if (share <= ActiveSet<T>::kDependent && (lambda == 0 || firstToCross(step).position < 0)) {
      active_.removeAt(active_.size() - 1);
      return false;
    }
    advance(step, lambda);
    return true;
  }

  struct Crossing {
    Index position = -1;
    T fraction = 1;
  };

  /// The member whose coefficient the step takes to zero first.
  Crossing firstToCross(const T* step) {
    Crossing first;
    const T* h = active_.coefficients();
    for (Index j = 0; j < active_.size(); ++j) {
      if ((h[j] + step[j]) * active_.member(j).sign >= 0) continue;
      const T fraction = -h[j] / step[j];
      if (fraction <= first.fraction) first = {j, fraction};
    }
    return first;
  }

  /// Takes the step. Where signs matter it stops at a change of sign, drops that atom and goes on.
  void advance(const T* step, T lambda) {
    const bool signsMatter = lambda > 0 || rule_.nonnegative;
    for (;; step = active_.stepToOptimum(lambda)) {
      const Crossing crossing = signsMatter ? firstToCross(step) : Crossing{};
      simd::addScaled(active_.coefficients(), crossing.fraction, step, active_.size());
      if (crossing.position < 0) return;
      active_.removeAt(crossing.position);
    }
  }

  [[nodiscard]] T worstMemberError(T lambda) const {
    T worst = 0;
    for (Index j = 0; j < active_.size(); ++j) {
      const auto& member = active_.member(j);
      worst =
          simd::larger(worst, std::abs(active_.correlation(member.atom) - lambda * member.sign));
    }
    return worst;
  }

  /// A row with gaps has a Gram matrix of its own, of which only the rows in use are made.
  const T* gramRow(Index atom) {
    if (observed_ == nullptr && coder_.gram_.size() > 0) return coder_.gram_.row(atom).data();
    const Rows<T>& w = coder_.columns_;
    Row<T> entries = w.col(atom).transpose();
    if (observed_ != nullptr)
      entries.array() *= Eigen::Map<const Row<T>>(observed_, w.rows()).array();
    T* row = ownGramRows_.emplace_back(Row<T>::Zero(w.cols())).data();
    addCombination<T>(row, entries.data(), w);
    return row;
  }

  const T* observedWeights() {
    if (squaredColumns_.size() == 0) squaredColumns_ = coder_.columns_.cwiseAbs2();
    ownWeights_ = Row<T>::Zero(squaredColumns_.cols());
    addCombination<T>(ownWeights_.data(), observed_, squaredColumns_);
    ownWeights_ = inverseRoots(ownWeights_);
    return ownWeights_.data();
  }

  void write(Codes<T>& codes) {
    const std::size_t first = codes.values.size();
    const Index count = active_.size();
    for (Index j = 0; j < count; ++j) {  // Quicker than resize, whose memset leaves WebAssembly.
      codes.values.push_back(0);
      codes.indices.push_back(0);
    }
    for (Index j = 0; j < count; ++j) {
      // Counting the smaller atoms sorts a handful without a mispredicted branch.
      const Index atom = active_.member(j).atom;
      std::size_t place = first;
      for (Index i = 0; i < count; ++i) place += active_.member(i).atom < atom ? 1 : 0;
      codes.values[place] = active_.coefficients()[j];
      codes.indices[place] = static_cast<std::int32_t>(atom);
    }
    codes.rowOffsets.push_back(static_cast<std::int32_t>(codes.values.size()));
  }

  const Coder& coder_;  // NOLINT(*-avoid-const-or-ref-data-members): lives within one call.
  CodingRule rule_;
  ActiveSet<T> active_;
  const T* observed_ = nullptr;
  bool sound_ = true;
  std::vector<Row<T>> ownGramRows_;
  Rows<T> squaredColumns_;
  Row<T> ownWeights_;
};

template <class T>
Coder<T>::Coder(const Rows<T>& atoms, const CodingRule& rule, Index expectedRows)
    : rule_(rule),
      atomCount_(atoms.rows()),
      columns_(Rows<T>::Zero(atoms.cols(), roundUp(atoms.rows(), kGramPadding))) {
  columns_.leftCols(atomCount_) = atoms.transpose();
  if (16 * expectedRows > atomCount_) {
    gram_ = Rows<T>::Zero(columns_.cols(), columns_.cols());
    addGram<T>(gram_, columns_);
    mirrorLower(gram_);
  }
  if (rule.method == CodingMethod::kLasso) return;
  const Row<T> squaredNorms = columns_.colwise().squaredNorm();
  const T unevenness = (squaredNorms.head(atomCount_).array() - 1).abs().maxCoeff();
  if (unevenness > 16 * kEpsilon<T>) weights_ = inverseRoots(squaredNorms);
}

template <class T>
auto Coder<T>::encode(const View<T>& x) const -> Result {
  const bool gaps = !allFinite<T>(x);
  Rows<T> filled;
  Rows<T> observed;
  if (gaps) {
    filled = x.array().isNaN().select(0, x);
    observed = (!x.array().isNaN()).template cast<T>();
  }
  const View<T> rows = gaps ? View<T>(filled) : x;
  const Rows<T> projections = product<T>(rows, columns_);
  requireNoOverflow(allFinite<T>(projections));

  Result result;
  result.codes.reserve(x.rows(), 16 * x.rows());
  RowSolver solver(*this);
  for (Index i = 0; i < x.rows(); ++i) {
    const bool complete = !gaps || observed.row(i).minCoeff() == 1;
    solver.solve(rows.row(i).data(), complete ? nullptr : observed.row(i).data(),
                 projections.row(i).data(), result);
  }
  return result;
}

// WebAssembly has no instruction for it.
template <class T>
void Coder<T>::prefetch() const {
  constexpr Index kCacheLine = 64 / sizeof(T);
  for (const Rows<T>* table : {&columns_, &gram_}) {
    const volatile T* entries = table->data();
    for (Index i = 0; i < table->size(); i += kCacheLine) std::ignore = T{entries[i]};
  }
}

template class Coder<float>;
template class Coder<double>;

}  // namespace lf

#include "sparse/dictionary.h"

#include "linalg/conventions.h"
#include "linalg/products.h"
#include "runtime/finite.h"
#include "runtime/parallel.h"
#include "sparse/sparse_model.h"

namespace lf {

template <class T>
Dictionary<T>::Dictionary(Rows<T> atoms, const CodingRule& rule)
    : atoms_(std::move(atoms)),
      rule_(rule),
      codeProducts_(Rows<T>::Zero(atoms_.rows(), atoms_.rows())),
      rowProducts_(Rows<T>::Zero(atoms_.rows(), atoms_.cols())),
      uses_(Vector::Zero(atoms_.rows())) {
  publish();
}

template <class T>
void Dictionary<T>::publish() {
  published_ = std::make_shared<Published>(atoms_, Coder<T>(atoms_, rule_, atoms_.rows()));
}

template <class T>
CodedRows<T> Dictionary<T>::code(const Rows<T>& x, const std::function<void()>& meanwhile) const {
  const std::shared_ptr<const Published> current = published_;
  // A block reads all the atoms, so it grows once they no longer stay in the cache.
  const Blocks blocks{x.rows(), std::clamp<Index>(atoms_.rows() / 256 * 16, 16, 96)};
  std::vector<Codes<T>> parts(blocks.count());
  CodedRows<T> coded{{}, Rows<T>(x.rows(), x.cols())};
  parallelFor(blocks.count() + 1, [&](Index item) {
    if (item == 0) return meanwhile ? meanwhile() : void();
    const Range range = blocks[item - 1];
    const auto rows = x.middleRows(range.first, range.count);
    parts[item - 1] = current->coder.encode(rows).codes;
    coded.residuals.middleRows(range.first, range.count) =
        residualsOf<T>(rows, parts[item - 1], current->atoms);
  });
  for (const Codes<T>& part : parts) coded.codes.append(part);
  coded.objective = totalObjective(coded.residuals, coded.codes, rule_.lambda);
  return coded;
}

template <class T>
void Dictionary<T>::forget(T keep) {
  // Decay would otherwise end in subnormal numbers, on which arithmetic crawls.
  const auto decay = [&](Rows<T>& sums) { sums = (keep * sums.array() + T(1e-20)) - T(1e-20); };
  decay(codeProducts_);
  decay(rowProducts_);
  uses_ *= keep;
}

template <class T>
void Dictionary<T>::remember(const Rows<T>& x, const Codes<T>& codes) {
  const bool gaps = !allFinite<T>(x);
  Row<T> filled;
  for (Index i = 0; i < x.rows(); ++i) {
    if (gaps) {
      filled.setZero(x.cols());
      codes.addDecoded(filled.data(), i, atoms_);
      filled = x.row(i).array().isNaN().select(filled, x.row(i));
    }
    const T* row = gaps ? filled.data() : x.row(i).data();
    codes.forEachInRow(i, [&](Index atom, T value) {
      uses_[atom] += 1;
      simd::addScaled(rowProducts_.row(atom).data(), value, row, x.cols());
      T* products = codeProducts_.row(atom).data();
      codes.forEachInRow(i, [&](Index other, T factor) { products[other] += value * factor; });
    });
  }
}

// wⱼ ∝ Bⱼ − Σ_{i≠j} Aⱼᵢ wᵢ. One product gives that sum for a block of atoms, and each then allows
// for the changes of those before it in the block.
template <class T>
void Dictionary<T>::update(int passes) {
  const Index count = atoms_.rows();
  for (int pass = 0; pass < passes; ++pass) {
    for (const Range block : Blocks{count, std::clamp<Index>(count / 32 * 4, 32, 128)}) {
      Rows<T> negated = -rowProducts_.middleRows(block.first, block.count);
      forEachBlock(Blocks{atoms_.cols(), 128}, [&](Range cols) {
        addProduct<T>(negated.middleCols(cols.first, cols.count),
                      codeProducts_.middleRows(block.first, block.count),
                      atoms_.middleCols(cols.first, cols.count));
      });
      Rows<T> changes = Rows<T>::Zero(block.count, atoms_.cols());
      for (Index i = 0, j = block.first; i < block.count; ++i, ++j) {
        const T weight = codeProducts_(j, j);
        if (weight < T(1e-12)) continue;
        auto own = negated.row(i);
        own -= weight * atoms_.row(j);
        addCombination<T>(own.data(), &codeProducts_(j, block.first), changes.topRows(i));
        const T length = own.norm();
        if (length <= T(1e-4) * weight) continue;
        own *= -1 / length;
        changes.row(i) = own - atoms_.row(j);
        atoms_.row(j) = own;
      }
    }
  }
  publish();
}

template <class T>
Indices Dictionary<T>::idleAtoms(double share) const {
  const double least = share * uses_.mean();
  Indices idle;
  for (Index j = 0; j < uses_.size(); ++j) {
    if (uses_[j] <= least) idle.push_back(j);
  }
  return idle;
}

template <class T>
Rows<T> Dictionary<T>::cosines() const {
  Rows<T> result = published_->coder.gram();
  result.diagonal().setZero();
  return rule_.nonnegative ? result : Rows<T>(result.cwiseAbs());
}

// If its nearest neighbour took over, the squared error would grow by about Aⱼⱼ sin² θ.
template <class T>
std::optional<Index> Dictionary<T>::surplusAtom() const {
  const Eigen::ArrayX<T> sines = 1 - cosines().rowwise().maxCoeff().array().square();
  const Vector costs = (codeProducts_.diagonal().array() * sines).template cast<double>();
  const Indices order = descendingOrder(-costs);
  // It must also lie far below the spread of the rest, which in natural data is wide.
  const double low = costs[order[(order.size() + 2) / 5]];
  const double high = costs[order[order.size() * 3 / 4]];
  if (!(costs[order[0]] < low * std::min(0.6, square(low / high)))) return std::nullopt;
  return order[0];
}

template <class T>
Indices Dictionary<T>::repeatedAtoms() const {
  // In few dimensions many atoms must lie close together.
  const auto d = static_cast<double>(atoms_.cols());
  const double spacing = std::pow(static_cast<double>(atoms_.rows()), -1 / std::max(d - 1, 1.0));
  const double limit = std::cos(0.3 * spacing);
  const Rows<T> cosines = this->cosines();
  Indices repeated;
  for (Index j = 0; j < cosines.rows(); ++j) {
    for (Index i = 0; i < cosines.rows(); ++i) {
      if (cosines(j, i) <= limit || std::pair(uses_[j], j) >= std::pair(uses_[i], i)) continue;
      repeated.push_back(j);
      break;
    }
  }
  return repeated;
}

template <class T>
void Dictionary<T>::restart(const Indices& which, const Rows<T>& residuals) {
  if (which.empty()) return;
  const Vector errors = residuals.rowwise().norm().template cast<double>();
  const Indices worst = descendingOrder(errors);
  const double usual = uses_.mean();
  for (std::size_t i = 0; i < std::min(which.size(), worst.size()); ++i) {
    if (errors[worst[i]] < 1e-6) break;
    const Index j = which[i];
    atoms_.row(j) = residuals.row(worst[i]).normalized();
    codeProducts_.row(j).setZero();
    codeProducts_.col(j).setZero();
    rowProducts_.row(j).setZero();
    uses_[j] = usual / 2;  // Time to prove itself.
  }
  publish();
}

template class Dictionary<float>;
template class Dictionary<double>;

}  // namespace lf

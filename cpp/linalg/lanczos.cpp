// Block Lanczos with full reorthogonalization. With V the orthonormal basis (m × size), it keeps
//   V A = T V + Bᵀ V₊,   T = V A Vᵀ,
// where V₊ is the next block and only the last block of V couples to it. When V is full, it
// shrinks to its leading Ritz vectors (the thick restart of Wu and Simon 2000).
#include "linalg/lanczos.h"

#include "linalg/products.h"
#include "runtime/finite.h"

namespace lf {
namespace {

/// A block finds at most its size in copies of one eigenvalue, so that many may hide more.
bool mayHideCopies(const Vector& values, double tolerance) {
  const double last = values[values.size() - 1];
  for (Index i = 0; i + kLanczosBlock < values.size(); ++i) {
    const double slack = 10 * tolerance * std::abs(values[i]);
    if (values[i] - values[i + kLanczosBlock - 1] <= slack && values[i] - last > slack) return true;
  }
  return false;
}

/// A longer basis saves products, so it is longer where that takes no more than 24 MB.
Index basisRows(Index size, Index count) {
  constexpr Index kAffordableNumbers = 3'000'000;
  return std::min(size, std::clamp(kAffordableNumbers / size, 2 * count + 40, 4 * count + 80));
}

}  // namespace

Index expectedLanczosProducts(Index count) { return 10 + 3 * count / 4; }

double lanczosTolerance(double precision) { return precision > kEpsilon<double> ? 2e-5 : 1e-11; }

Lanczos::Lanczos(const SymmetricOperator& apply, Index size, Index count, double tolerance)
    : apply_(apply),
      count_(count),
      wanted_(count),
      tolerance_(tolerance),
      basis_(basisRows(size, count), size),
      nextCheck_(5 * count / 8 + 2),
      expectedProducts_(1.3 * static_cast<double>(expectedLanczosProducts(count))) {
  restart(0, random_.normals(kLanczosBlock, size));
}

bool Lanczos::step() {
  const Matrix image = apply_(basis_.middleRows(used_, kLanczosBlock));
  if (!allFinite<double>(image)) return true;
  ++products_;
  ritz_ = {};
  const Index newest = std::exchange(used_, used_ + kLanczosBlock);
  const View<double> recent = basis_.middleRows(coupled_, used_ - coupled_);
  const Matrix overlaps = rowProducts<double>(image, recent);
  projected_.block(newest, coupled_, kLanczosBlock, recent.rows()) = overlaps;
  coupled_ = newest;
  auto next = basis_.middleRows(used_, kLanczosBlock);
  next = image;
  addProduct<double>(next, -overlaps, recent);
  orthonormalizeRows(basis_.topRows(used_ + kLanczosBlock), used_, random_);

  const bool isFull = used_ + 2 * kLanczosBlock > basis_.rows();
  if (!isFull && products_ < nextCheck_) return false;
  ritz_ = ritzPairs(isFull ? wanted_ + (used_ - wanted_) / 4 : wanted_);
  const Index missing = countUnconverged(rowProducts<double>(image, next));
  // Solving T costs m³, so it waits until the rest should have converged, at about two vectors
  // for each.
  nextCheck_ = products_ + (used_ < 64 ? 1 : std::max(missing / 2, used_ / 48));
  if (missing > 0) {
    if (isFull) restart(ritz_.values.size(), next);
    return false;
  }
  // Further copies would lead the rest of the spectrum, where a fresh block must find them.
  const Vector values = ritz_.values.head(count_);
  const double earlier = std::exchange(lockedSum_, values.sum());
  converged_ = !mayHideCopies(values, tolerance_) ||
               lockedSum_ - earlier <= 10 * tolerance_ * std::abs(values[count_ - 1]);
  if (converged_) return true;
  restart(count_, random_.normals(kLanczosBlock, basis_.cols()));
  wanted_ = count_ + 1;
  return false;
}

Eigenpairs Lanczos::pairs() const {
  const Index count = std::min(count_, used_);
  const Eigenpairs ritz = ritz_.values.size() > 0 ? ritz_.leading(count) : ritzPairs(count);
  return {ritz.values, product<double>(ritz.vectors, basis_.topRows(used_))};
}

double Lanczos::fraction() const {
  const auto done = static_cast<double>(products_);
  return done / std::max(expectedProducts_, 1.05 * done + 1);
}

Eigenpairs Lanczos::ritzPairs(Index count) const {
  return symmetricEigen(projected_.topLeftCorner(used_, used_), count);
}

Index Lanczos::countUnconverged(const Matrix& coupling) {
  constexpr double kRounding = 1e-14;  // Of the largest eigenvalue, below which none can come.
  const Matrix residuals = product<double>(ritz_.vectors.rightCols(kLanczosBlock), coupling);
  Index missing = 0;
  double digitsWon = 0;  // As a share of those that are needed.
  for (Index i = 0; i < wanted_; ++i) {
    const double allowed =
        std::max(tolerance_ * std::abs(ritz_.values[i]), kRounding * std::abs(ritz_.values[0]));
    const double excess = residuals.row(i).norm() / allowed;
    missing += excess > 1 ? 1 : 0;
    digitsWon += excess > 1 ? std::max(1 + std::log(excess) / std::log(tolerance_), 0.1) : 1;
  }
  expectedProducts_ = static_cast<double>(products_ * wanted_) / digitsWon;
  return missing;
}

void Lanczos::restart(Index kept, const Matrix& nextBlock) {
  projected_.setZero(basis_.rows(), basis_.rows());
  for (Index i = 0; i < kept; ++i) projected_(i, i) = ritz_.values[i];
  if (kept > 0) {
    basis_.topRows(kept) = product<double>(ritz_.vectors.topRows(kept), basis_.topRows(used_));
  }
  basis_.middleRows(kept, kLanczosBlock) = nextBlock;
  orthonormalizeRows(basis_.topRows(kept + kLanczosBlock), kept, random_);
  used_ = kept;
  coupled_ = 0;
  ritz_ = {};
}

std::optional<Eigenpairs> lanczos(const SymmetricOperator& apply, Index size, Index count,
                                  double tolerance, Index maxProducts) {
  Lanczos search(apply, size, count, tolerance);
  while (search.nextCheck() <= maxProducts && !search.step()) {
  }
  if (!search.converged()) return std::nullopt;
  return search.pairs();
}

template <class T>
Eigenpairs leadingEigen(const Rows<T>& symmetric, Index count, double* work) {
  const auto spend = [&](Index perEntry) {
    if (work) *work += static_cast<double>(perEntry) * static_cast<double>(symmetric.size());
  };
  const Index affordable = symmetric.rows() / 2 / kLanczosBlock;
  if (3 * expectedLanczosProducts(count) <= 2 * affordable) {
    const auto apply = [&](const Matrix& rows) -> Matrix {
      spend(2 * kLanczosBlock);
      return rowProducts<T>(rows.cast<T>(), symmetric).template cast<double>();
    };
    auto pairs = lanczos(apply, symmetric.rows(), count, lanczosTolerance(kEpsilon<T>), affordable);
    if (pairs) return std::move(*pairs);
  }
  spend(3 * symmetric.rows() + 200);
  return symmetricEigen(symmetric.template cast<double>(), count);
}

template Eigenpairs leadingEigen(const Rows<float>&, Index, double*);
template Eigenpairs leadingEigen(const Rows<double>&, Index, double*);

}  // namespace lf

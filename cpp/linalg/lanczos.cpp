// Block Lanczos with full reorthogonalization. With V the orthonormal basis (m × size), it keeps
//   V A = T V + Bᵀ V₊,   T = V A Vᵀ,
// where V₊ is the next block and only the last block of V couples to it.
#include "linalg/lanczos.h"

#include "linalg/products.h"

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

}  // namespace

Index expectedLanczosProducts(Index count) { return 10 + 3 * count / 4; }

double lanczosTolerance(double precision) { return precision > kEpsilon<double> ? 2e-5 : 1e-11; }

std::optional<Eigenpairs> lanczos(const SymmetricOperator& apply, Index size, Index count,
                                  double tolerance, Index maxProducts) {
  const Index limit = std::min(maxProducts, size / kLanczosBlock - 1) * kLanczosBlock;
  Random random(kDefaultSeed);
  Matrix basis = randomOrthonormalRows(kLanczosBlock, size, random);
  Matrix projected = Matrix::Zero(limit, limit);
  Index nextCheck = 5 * count / 2 + 2 * kLanczosBlock;

  for (Index m = kLanczosBlock; m <= limit; m += kLanczosBlock) {
    const Matrix image = apply(basis.bottomRows(kLanczosBlock));
    if (!image.allFinite()) break;
    // In exact arithmetic the image has no part along the blocks before the last two.
    const Index recent = std::min(m, 2 * kLanczosBlock);
    const Matrix overlaps = rowProducts<double>(image, basis.bottomRows(recent));
    projected.block(m - kLanczosBlock, m - recent, kLanczosBlock, recent) = overlaps;
    basis.conservativeResize(m + kLanczosBlock, size);
    basis.bottomRows(kLanczosBlock) = image;
    addProduct<double>(basis.bottomRows(kLanczosBlock), -overlaps,
                       basis.middleRows(m - recent, recent));
    orthonormalizeRows(basis, m, random);
    if (m < count || (m < nextCheck && m < limit)) continue;

    const Eigenpairs ritz = symmetricEigen(projected.topLeftCorner(m, m), count);
    const Matrix coupling = rowProducts<double>(image, basis.bottomRows(kLanczosBlock));
    const Vector residuals =
        product<double>(ritz.vectors.rightCols(kLanczosBlock), coupling).rowwise().norm();
    const Index found = (residuals.array() <= tolerance * ritz.values.array().abs()).count();
    if (found == count) {
      if (mayHideCopies(ritz.values, tolerance)) break;
      return Eigenpairs{ritz.values, product<double>(ritz.vectors, basis.topRows(m))};
    }
    // Solving T costs m³, so it waits until the rest should have converged, at about two vectors
    // for each.
    nextCheck = m < 64 ? m : m + std::max(2 * (count - found), m / 12);
    if (nextCheck > limit) break;
  }
  return std::nullopt;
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

// Block Lanczos with full reorthogonalization. With V the orthonormal basis (m × size), it keeps
//   V A = T V + Bᵀ V₊,   T = V A Vᵀ,
// where V₊ is the next block and only the last block of V couples to it.
#include "numerics/lanczos.h"

#include "numerics/products.h"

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
    addRowProducts<double>(projected.block(m - kLanczosBlock, 0, kLanczosBlock, m), image, basis);
    basis.conservativeResize(m + kLanczosBlock, size);
    basis.bottomRows(kLanczosBlock) = image;
    orthonormalizeRows(basis, m, random);
    if (m < count || (m < nextCheck && m < limit)) continue;

    // Solving T costs m³, so the checks thin out.
    nextCheck = m < 64 ? m : m * 5 / 4;
    const Eigenpairs ritz = symmetricEigen(projected.topLeftCorner(m, m)).leading(count);
    const Matrix coupling = rowProducts<double>(image, basis.bottomRows(kLanczosBlock));
    const Vector residuals =
        product<double>(ritz.vectors.rightCols(kLanczosBlock), coupling).rowwise().norm();
    if ((residuals.array() > tolerance * ritz.values.array().abs()).any()) continue;
    if (mayHideCopies(ritz.values, tolerance)) break;
    return Eigenpairs{ritz.values, product<double>(ritz.vectors, basis.topRows(m))};
  }
  return std::nullopt;
}

Eigenpairs leadingEigen(const Matrix& symmetric, Index count, double precision) {
  const Index size = symmetric.rows();
  const Index affordable = size * 3 / 5 / kLanczosBlock;
  if (affordable >= 2 * expectedLanczosProducts(count)) {
    const auto apply = [&](const Matrix& rows) { return rowProducts<double>(rows, symmetric); };
    if (auto pairs = lanczos(apply, size, count, lanczosTolerance(precision), affordable)) {
      return std::move(*pairs);
    }
  }
  return symmetricEigen(symmetric).leading(count);
}

}  // namespace lf

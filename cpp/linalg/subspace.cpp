#include "linalg/subspace.h"

#include "linalg/products.h"

namespace lf {

Eigenpairs roughEigenpairs(const SymmetricOperator& apply, Index size, Index count, int products) {
  constexpr Index kSpare = 8;
  Random random(kDefaultSeed);
  Matrix basis = random.normals(std::min(size, roundUp(count + kSpare, 4)), size);
  for (int pass = 1; pass < products; ++pass) {
    basis = apply(basis);
    orthonormalizeRows(basis, 0, random);
  }
  const Eigenpairs ritz = symmetricEigen(rowProducts<double>(apply(basis), basis), count);
  return {ritz.values, product<double>(ritz.vectors, basis)};
}

}  // namespace lf

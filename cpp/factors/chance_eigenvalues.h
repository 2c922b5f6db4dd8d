// The eigenvalues that the correlation matrix of uncorrelated Gaussian data has by chance.
#pragma once

#include "runtime/random.h"

namespace lf {

/// Both fall.
struct Spectra {
  Vector plain;
  Vector reduced;  ///< With the communalities of one minres factor on the diagonal.
};

Vector reducedEigenvalues(Matrix correlation);

/// For d columns, and `dof` + 1 rows. No row is drawn, so the cost does not grow with their number.
Spectra drawChanceSpectra(Index d, double dof, Random& random);

/// Only the plain eigenvalues that are not zero, in time that grows as the square of their number.
Vector drawChanceEigenvalues(Index d, double dof, Random& random);

}  // namespace lf

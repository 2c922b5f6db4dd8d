// The careful way to a code: least squares on an orthonormal basis of the active atoms, in double
// (Osborne, Presnell and Turlach 2000). It serves atoms that are dependent to nearly every digit.
#pragma once

#include "sparse/active_set.h"

namespace lf {

/// The row and the atoms are scaled to unit length, which gives each atom a λ of its own. With the
/// active atoms as the rows of L Q, for a lower triangular L and orthonormal rows Q, the optimum
/// for their signs s is h = L⁻ᵀ y with y = Q x − L⁻¹ (λ s), and its residual is x − Qᵀ y.
class OrthogonalSet : ActiveSet<double, OrthogonalSet> {
 public:
  struct Code {
    Indices atoms;
    std::vector<double> values;
    bool exact = false;  ///< If not, it is the best that the search met, and no worse than zero.
  };

  /// One atom per row. `precision` is the machine epsilon of the numbers that will hold the codes.
  OrthogonalSet(Matrix atoms, const CodingRule& rule, double precision);

  /// NaN marks a gap.
  Code solve(const Row<double>& x);

 private:
  friend ActiveSet;

  std::optional<Violator<double>> findViolator();
  void factorNewest();
  void unfactor(Index position);
  const double* stepToOptimum();
  const double* stepForNewest(double /*excess*/) { return stepToOptimum(); }
  bool membersAreOptimal();
  [[nodiscard]] double squaredResidual() const;
  bool accept();

  void scaleAtoms(const Row<double>& observed);
  [[nodiscard]] Row<double> coordinates() const;
  [[nodiscard]] double rounding() const;
  [[nodiscard]] Code code() const;

  Matrix givenAtoms_;
  double precision_;
  Row<double> observed_;  // The entries over which `atoms_` have unit length.
  Matrix atoms_;
  Vector lengths_;

  Row<double> x_;
  double norm_ = 0;
  Vector lambdas_;
  Matrix lower_;  // L
  Matrix basis_;  // Q
  Row<double> step_;
  Index newest_ = -1;
  double worstExcess_ = 0;
  Code best_;
  double bestCost_ = 0;
};

}  // namespace lf

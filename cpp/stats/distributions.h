#pragma once

namespace lf {

/// P(X > x) for a chi-square variable; 1 when it has no degrees of freedom.
double chiSquareTail(double x, double dof);

/// P(X > x) for an F variable. The second `dof` may be infinite.
double fTail(double x, double upperDof, double lowerDof);

}  // namespace lf

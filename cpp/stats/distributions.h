#pragma once

namespace lf {

/// P(X > x) for a chi-square variable; 1 when it has no degrees of freedom.
double chiSquareTail(double x, double dof);

/// P(X > x) for an F variable. The second `dof` may be infinite.
double fTail(double x, double upperDof, double lowerDof);

/// The noncentrality at which P(X > x) equals `tail`, or 0 if even that gives more.
double noncentralityForTail(double x, double dof, double tail);

}  // namespace lf

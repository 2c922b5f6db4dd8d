// The confidence interval of the root mean square error of approximation.
#pragma once

#include <array>

namespace lf {

/// √(λ / (dof · rows)), for the noncentralities λ that leave 5% and 95% above `chiSquare`.
std::array<double, 2> rmseaInterval(double chiSquare, double dof, double rows);

}  // namespace lf

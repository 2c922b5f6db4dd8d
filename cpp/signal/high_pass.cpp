#include "signal/high_pass.h"

#include <array>
#include <numbers>

#include "runtime/finite.h"

namespace lf {
namespace {

/// One second-order section as a state-variable filter with trapezoidal integrators. It has the
/// bilinear transform's response and, unlike the direct form, stays accurate at low cutoffs.
struct SecondOrderSection {
  double gain;
  double damping;
  double normalizer = 1 / (1 + gain * (gain + damping));

  double step(double input, double& band, double& low) const {
    const double high = (input - (gain + damping) * band - low) * normalizer;
    low += 2 * gain * (gain * high + band);
    band += 2 * gain * high;
    return high;
  }
};

}  // namespace

template <class T>
void highPass(Rows<T>& x, double cutoff, Matrix& state) {
  using std::numbers::pi;
  requireComplete<T>(x);
  if (x.rows() == 0) return;
  if (state.size() == 0) {
    state = Matrix::Zero(4, x.cols());
    state.row(1) = x.row(0).template cast<double>();
  }
  const double gain = std::tan(pi * cutoff);
  const std::array sections{SecondOrderSection{gain, 2 * std::cos(pi / 8)},
                            SecondOrderSection{gain, 2 * std::cos(3 * pi / 8)}};
  for (Index t = 0; t < x.rows(); ++t) {
    for (Index j = 0; j < x.cols(); ++j) {
      const double half = sections[0].step(x(t, j), state(0, j), state(1, j));
      x(t, j) = static_cast<T>(sections[1].step(half, state(2, j), state(3, j)));
    }
  }
  requireNoOverflow(allFinite<T>(x));
}

template void highPass(Rows<float>&, double, Matrix&);
template void highPass(Rows<double>&, double, Matrix&);

}  // namespace lf

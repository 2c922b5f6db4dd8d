// Adam (Kingma and Ba 2015), the optimizer of both autoencoders.
#pragma once

#include "runtime/types.h"

namespace lf {

/// The running means of one matrix's gradient, and of its square.
class Adam {
 public:
  explicit Adam(const Rows<float>& weights)
      : means_(Rows<float>::Zero(weights.rows(), weights.cols())), squares_(means_) {}

  /// The learning rate of step 1, 2, …, corrected for the means' start from zero.
  static float corrected(double rate, double step);

  /// Moves all the weights against their gradient, at a corrected rate.
  void step(Rows<float>& weights, const Rows<float>& gradient, float rate);

  /// The same for one row. Different rows may step on different threads.
  void stepRow(Rows<float>& weights, Index row, const float* gradient, float rate);

  /// The entries of a unit that is split off another go on as that one's do. With their own means,
  /// which are near zero, their first steps would be many times too long.
  void copyEntries(Index from, Index to, Index count);

 private:
  void stepEntries(float* weights, Index first, Index count, const float* gradient, float rate);

  Rows<float> means_;
  Rows<float> squares_;
};

}  // namespace lf

// Limited-memory BFGS (Nocedal and Wright 2006, section 7.2).
#pragma once

#include <deque>
#include <functional>

#include "runtime/report.h"
#include "runtime/types.h"

namespace lf {

/// The latest steps and the changes that they made to the gradient.
class LbfgsMemory {
 public:
  explicit LbfgsMemory(std::size_t capacity) : capacity_(capacity) {}

  /// Ignores a pair that shows no positive curvature.
  void add(Vector step, Vector change);
  void clear() { pairs_.clear(); }
  [[nodiscard]] bool empty() const { return pairs_.empty(); }

  using Preconditioner = std::function<Vector(const Vector&)>;

  /// −H⁻¹ gradient. The guess at H⁻¹ is `precondition`, scaled to fit the latest pair.
  [[nodiscard]] Vector direction(const Vector& gradient, const Preconditioner& precondition) const;

 private:
  struct Pair {
    Vector step;
    Vector change;
    double curvature;
  };

  std::size_t capacity_;
  std::deque<Pair> pairs_;
};

struct Slope {
  double value;
  Vector gradient;
};

struct BoxProblem {
  std::function<Slope(const Vector&)> evaluate;
  double lower = -kInfinity;  ///< For every coordinate.
  double upper = kInfinity;
  /// Hears of each accepted point, its value, and the share of the work done.
  std::function<void(const Vector&, double, double)> onStep{};
};

struct Minimum {
  Vector point;
  double value;
  Termination termination;
};

/// Stops when no entry of the projected gradient exceeds the tolerance, or no step gains.
Minimum minimizeInBox(const BoxProblem& problem, const Vector& start, const Stopping& stopping);

}  // namespace lf

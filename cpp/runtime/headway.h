// Progress of work that has no model to show yet.
#pragma once

#include <functional>
#include <utility>

namespace lf {

class Headway {
 public:
  Headway() = default;
  /// The listener hears the share of the work that is done. It stops the work by throwing.
  explicit Headway(std::function<void(double)> listener) : listener_(std::move(listener)) {}

  [[nodiscard]] bool isHeard() const { return static_cast<bool>(listener_); }

  void reach(double fraction) const {
    if (listener_) listener_(fraction);
  }

  /// For a stage that takes the work from the share `from` to `to`.
  [[nodiscard]] Headway stage(double from, double to) const {
    if (!listener_) return {};
    return Headway([*this, from, to](double fraction) { reach(from + (to - from) * fraction); });
  }

 private:
  std::function<void(double)> listener_;
};

}  // namespace lf

// Answers on a scale, and what is made of them.
#pragma once

#include "bindings/request.h"
#include "factors/polychoric.h"

namespace lf::js {

template <>
struct Choices<Correlation> {
  static constexpr auto kOption = "correlation";
  static constexpr std::array kNames{"pearson", "polychoric"};
};

/// Refuses polychoric correlations of a `Moments`.
inline bool wantsPolychoric(const Request& request) {
  if (request.get("correlation", Correlation::kPearson) == Correlation::kPearson) return false;
  if (!request.has("moments")) return true;
  throw Error("option", "Polychoric correlations need the rows themselves, not their Moments.");
}

/// An array with one member of each item.
inline val listOf(const Items& items, Vector Item::* member) {
  val list = val::array();
  for (const Item& item : items) list.call<void>("push", write(item.*member));
  return list;
}

}  // namespace lf::js

// The atoms in use for one row, and the search for them that the lasso and OMP share: add the atom
// that most breaks |wⱼᵀ r| ≤ λ, and solve for the members with their signs fixed. That is
// feature-sign search (Lee, Battle, Raina and Ng 2007), and with λ = 0 and free signs it is OMP.
#pragma once

#include <algorithm>

#include "linalg/simd.h"
#include "sparse/coding_rule.h"

namespace lf {

/// An atom whose correlation with the residual is λ · sign + excess.
template <class T>
struct Violator {
  Index atom;
  T sign;
  T excess;
};

/// `Algebra` derives from it and does the least squares. It has:
///   findViolator()         the next atom to add, if any
///   factorNewest()         extends its factors by the member just added
///   unfactor(position)     takes a member out of them
///   stepToOptimum()        the change of h that makes each member's correlation λ · sign
///   stepForNewest(excess)  the same, given that only the newest member is off
///   membersAreOptimal()    whether that step would be rounding alone
///   squaredResidual()      ‖x − W h‖²
///   accept()               sees each new code, and may refuse to go on from it
template <class T, class Algebra>
class ActiveSet {
  friend Algebra;

  /// One more member than there are features fits, since it pushes another out.
  ActiveSet(const CodingRule& rule, Index atoms, Index features)
      : rule(rule), coefficients(std::min(atoms, features + 1)), features_(features) {
    members.reserve(capacity());
  }

 protected:
  struct Member {
    Index atom;
    T sign;
  };

  /// Whether it reached the optimum, or for OMP one of the rule's limits. `unit` is that in which
  /// the algebra measures x.
  bool search(Index observed, double unit = 1) {
    const double share = static_cast<double>(observed) / static_cast<double>(features_);
    const double allowed = square(rule.maxResidual / unit) * share;
    const Index most = std::min(rule.maxNonzeros, observed);
    members.clear();
    for (Index step = 0, polishes = 0; step < 50 * capacity() + 50; ++step) {
      if (!rule.isLasso() &&
          (size() >= most || (allowed > 0 && algebra().squaredResidual() <= allowed))) {
        return true;
      }
      if (const std::optional<Violator<T>> next = algebra().findViolator()) {
        if (size() == capacity()) return false;
        coefficients[size()] = 0;
        members.push_back({next->atom, next->sign});
        algebra().factorNewest();
        advance(next->excess);
      } else if (algebra().membersAreOptimal()) {
        return true;
      } else if (++polishes <= 4) {
        advance(std::nullopt);
      } else {
        return false;
      }
      if (!algebra().accept()) return false;
    }
    return false;
  }

  [[nodiscard]] Index size() const { return std::ssize(members); }
  [[nodiscard]] Index capacity() const { return coefficients.size(); }
  [[nodiscard]] bool contains(Index atom) const {
    return std::ranges::any_of(members, [&](const Member& member) { return member.atom == atom; });
  }

  CodingRule rule;
  std::vector<Member> members;
  Row<T> coefficients;

 private:
  struct Crossing {
    Index position = -1;
    T fraction = 1;
  };

  Algebra& algebra() { return static_cast<Algebra&>(*this); }

  /// The member whose coefficient the step takes to zero first.
  Crossing firstToCross(const T* step) const {
    Crossing first;
    for (Index j = 0; j < size(); ++j) {
      const T after = (coefficients[j] + step[j]) * members[j].sign;
      if (after >= 0) continue;
      // After a tie, rounding can leave a coefficient just past zero.
      const T before = std::max(coefficients[j] * members[j].sign, T{0});
      const T fraction = before / (before - after);
      if (fraction <= first.fraction) first = {j, fraction};
    }
    return first;
  }

  /// Goes to the members' optimum. Where signs matter it stops at each change of sign, drops that
  /// atom and goes on. `excess` is the newest member's, if no other is off.
  void advance(std::optional<T> excess) {
    const bool signsMatter = rule.lambda > 0 || rule.nonnegative;
    while (size() > 0) {
      const T* step = excess ? algebra().stepForNewest(*excess) : algebra().stepToOptimum();
      const auto [position, fraction] = signsMatter ? firstToCross(step) : Crossing{};
      simd::addScaled(coefficients.data(), fraction, step, size());
      if (position < 0) return;
      if (position == size() - 1) excess.reset();
      if (excess) *excess *= 1 - fraction;
      algebra().unfactor(position);
      for (Index j = position; j + 1 < size(); ++j) {
        coefficients[j] = coefficients[j + 1];
        members[j] = members[j + 1];
      }
      members.pop_back();
    }
  }

  Index features_;
};

}  // namespace lf

// The atoms being learnt, and their update for fixed codes (Mairal, Bach, Ponce and Sapiro 2010).
#pragma once

#include <functional>
#include <memory>

#include "sparse/coder.h"

namespace lf {

/// Rows, their codes and what the codes leave over.
template <class T>
struct CodedRows {
  Codes<T> codes;
  Rows<T> residuals;     ///< Zero in the gaps.
  double objective = 0;  ///< Summed over the rows.

  [[nodiscard]] double meanObjective() const {
    return objective / static_cast<double>(codes.rows());
  }
};

/// It keeps A = Σ h hᵀ and B = Σ h xᵀ, which are all that the squared error needs of past rows.
template <class T>
class Dictionary {
 public:
  /// One atom per row.
  Dictionary(Rows<T> atoms, const CodingRule& rule);

  [[nodiscard]] const Rows<T>& atoms() const { return atoms_; }

  /// With the atoms as they are now. `meanwhile` may change them, and runs beside the coding.
  [[nodiscard]] CodedRows<T> code(const Rows<T>& x,
                                  const std::function<void()>& meanwhile = {}) const;

  /// Scales the weight of the rows seen so far.
  void forget(T keep);

  /// A gap counts as its reconstruction, which makes the update a majorization step.
  void remember(const Rows<T>& x, const Codes<T>& codes);

  /// Block coordinate descent: each atom in turn becomes the best unit vector given the others.
  void update(int passes);

  /// The atoms used in less than `share` of the average, by the rows remembered.
  [[nodiscard]] Indices idleAtoms(double share) const;

  /// Of each pair of nearly parallel atoms, the one used less.
  [[nodiscard]] Indices repeatedAtoms() const;

  /// The atom that would be missed least, if it would be missed much less than most others. That
  /// marks a local minimum: two atoms share one feature, while two other features share an atom.
  [[nodiscard]] std::optional<Index> surplusAtom() const;

  /// Points those atoms at the largest residuals.
  void restart(const Indices& which, const Rows<T>& residuals);

 private:
  struct Published {
    Rows<T> atoms;
    Coder<T> coder;
  };

  void publish();

  /// With a zero diagonal.
  [[nodiscard]] Rows<T> cosines() const;

  Rows<T> atoms_;
  CodingRule rule_;
  std::shared_ptr<const Published> published_;
  Rows<T> codeProducts_;  // A
  Rows<T> rowProducts_;   // B
  Vector uses_;
};

}  // namespace lf

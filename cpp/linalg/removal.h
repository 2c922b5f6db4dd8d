// Taking chosen components out of rows: x − Σ hᵢ wᵢ.
#pragma once

#include "linalg/affine.h"

namespace lf {

/// x += scores · patterns, a block of rows at a time.
template <class T>
void addPatterns(Rows<T>& x, const Rows<T>& scores, const Rows<T>& patterns);

class Removal {
 public:
  /// `encoder` gives all the scores h, and the rows of `patterns` are all the w.
  Removal(const AffineMap& encoder, const Matrix& patterns, const Indices& components);

  /// Refuses missing and infinite entries.
  template <class T>
  [[nodiscard]] Rows<T> apply(Rows<T> x) const;

 private:
  AffineMap encoder_;
  Matrix patterns_;
};

}  // namespace lf

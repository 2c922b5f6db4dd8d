// Finding each row's sparse code for a fixed dictionary.
#pragma once

#include "runtime/report.h"
#include "sparse/gram_set.h"

namespace lf {

template <class T>
class Coder {
 public:
  /// One atom per row. The Gram matrix is formed only if `expectedRows` make it pay.
  Coder(const Rows<T>& atoms, const CodingRule& rule, Index expectedRows)
      : rule_(rule), tables_(atoms, rule, expectedRows) {}

  struct Result {
    Codes<T> codes;
  };

  /// NaN marks a missing entry, which takes no part.
  [[nodiscard]] Result encode(const View<T>& x) const;

  /// WᵀW, if it was formed.
  [[nodiscard]] View<T> gram() const {
    return tables_.gram.topLeftCorner(tables_.atomCount, tables_.atomCount);
  }

 private:
  CodingRule rule_;
  GramTables<T> tables_;
};

/// Warns unless `inexactRows` is 0.
void warnOfInexactCodes(Report& report, Index inexactRows);

}  // namespace lf

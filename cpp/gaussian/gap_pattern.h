// Where the gaps lie: how many rows stand behind each column, and behind each pair of columns.
#pragma once

#include "gaussian/observations.h"
#include "runtime/report.h"

namespace lf {

template <class T>
Vector observedCounts(const View<T>& x) {
  Vector counts = Vector::Zero(x.cols());
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index j = 0; j < x.cols(); ++j) counts[j] += std::isnan(x(i, j)) ? 0 : 1;
  }
  return counts;
}

/// Names the columns that have a small share of the entries that others have.
void warnOfRareColumns(Report& report, const Vector& counts);

class PairCounts {
 public:
  explicit PairCounts(const Observations& data);

  /// Whether the counts differ little, or no more than gaps that fall at random would make them.
  [[nodiscard]] bool areEven() const { return areEven_; }

  /// The count of a typical pair if they are even, and otherwise the largest.
  [[nodiscard]] double reference() const { return reference_; }

  /// The precision of each correlation, as a share of what `reference` rows give. 0 on the
  /// diagonal.
  [[nodiscard]] Matrix precisions() const;

  /// 1 for two columns that some row has together, and otherwise 0.
  [[nodiscard]] Matrix seen() const { return counts_.cwiseMin(1); }

  [[nodiscard]] double unseenPairs() const;

  /// "No row has column {0} together with column {5}"
  [[nodiscard]] std::string nameUnseenPairs() const;

  void warnOfUnseenPairs(Report& report) const;

 private:
  Matrix counts_;
  bool areEven_;
  double reference_;
};

/// Each from the rows that have both its columns, or 0 if none has. The data must be centred.
Matrix pairwiseCorrelations(const Observations& data);

}  // namespace lf

// For two consecutive rows, 2 (a aᵀ + b bᵀ) = (b + a)(b + a)ᵀ + (b − a)(b − a)ᵀ. So every second
// step serves both sums, and a quarter of the products are saved with no cancellation.
#include "sfa/sequence_moments.h"

#include <numbers>

#include "linalg/products.h"

namespace lf {
namespace {

/// The second-order sums are lower triangles.
struct RowAndStepSums {
  CentredSums rows;  ///< Its products are of b + a, and of √2 z for a row with no partner.
  Matrix within;     ///< Of b − a.
  Matrix between;    ///< Of the other steps.

  RowAndStepSums& operator+=(const RowAndStepSums& other) {
    rows += other.rows;
    within += other.within;
    between += other.between;
    return *this;
  }
};

/// Rows that wait to be multiplied together.
class PendingRows {
 public:
  PendingRows(Index most, Index width) : rows_(most, width) {}

  auto next() { return rows_.row(count_++); }
  void addGramTo(Matrix& sum) const { addGram<double>(sum, rows_.topRows(count_)); }

 private:
  Matrix rows_;
  Index count_ = 0;
};

/// `z` holds that range of the rows, after the row before it if there is one.
void addBlock(RowAndStepSums& sums, const Matrix& z, Range range, const SequenceRows& rows) {
  const auto at = [&](Index row) { return z.row(row - range.end() + z.rows()); };
  PendingRows pairs(range.count, z.cols());
  PendingRows within(range.count, z.cols());
  PendingRows between(range.count, z.cols());
  for (Index t = range.first; t < range.end(); ++t) {
    if (!rows.begins(t)) between.next() = at(t) - at(t - 1);
    if (t + 1 == range.end() || rows.begins(t + 1)) {
      pairs.next() = std::numbers::sqrt2 * at(t);
      continue;
    }
    ++t;
    pairs.next() = at(t) + at(t - 1);
    within.next() = at(t) - at(t - 1);
  }
  const Row<double> ones = Row<double>::Ones(range.count);
  addCombination<double>(sums.rows.first.data(), ones.data(), z.bottomRows(range.count));
  sums.rows.weight += static_cast<double>(range.count);
  pairs.addGramTo(sums.rows.second);
  within.addGramTo(sums.within);
  between.addGramTo(sums.between);
}

}  // namespace

SequenceMoments sequenceMoments(
    const SequenceRows& rows, Index width,
    const std::function<Matrix(Range, const Centring<double>&)>& features) {
  const auto gather = [&](Range range, const Centring<double>& centring) {
    return rows.gather(range, width, [&](Range piece) { return features(piece, centring); });
  };
  const Centring<double> none(Vector::Zero(width), Vector::Ones(width));
  const Vector centre = sampledCentre(rows.count(), [&](Index i) { return gather({i, 1}, none); });
  const Centring<double> centring(centre, Vector::Ones(width));

  const auto zero = Matrix::Zero(width, width);
  RowAndStepSums sums = sumOverBlocks(
      {rows.count(), 384}, RowAndStepSums{CentredSums(width), zero, zero}, 3 * zero.size(),
      [&](RowAndStepSums& part, Range range) {
        const Index before = range.first > 0 ? 1 : 0;
        addBlock(part, gather({range.first - before, range.count + before}, centring), range, rows);
      });
  sums.rows.second = (sums.rows.second + sums.within) / 2;
  sums.between = (sums.between + sums.within) / static_cast<double>(rows.steps());
  mirrorLower(sums.between);
  return {std::move(sums.rows).momentsAbout(centre), std::move(sums.between)};
}

}  // namespace lf

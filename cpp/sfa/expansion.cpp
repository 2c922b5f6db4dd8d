#include "sfa/expansion.h"

#include <numeric>

#include "linalg/centring.h"
#include "runtime/error.h"

namespace lf {

double Expansion::width() const {
  const double linear = static_cast<double>(centre.size()) * (static_cast<double>(lags) + 1);
  return degree == 1 ? linear : linear + linear * (linear + 1) / 2;
}

template <class T>
Matrix Expansion::of(const View<T>& x, Range rows) const {
  const Index d = x.cols();
  const Index linear = d * (lags + 1);
  const Centring<double> centring(centre, scale.cwiseInverse());
  Matrix expanded(rows.count, static_cast<Index>(width()));
  for (Index lag = 0; lag <= lags; ++lag) {
    centring.apply<T>(expanded.middleCols(lag * d, d), x.middleRows(rows.first - lag, rows.count));
  }
  for (Index t = 0; degree == 2 && t < rows.count; ++t) {
    auto row = expanded.row(t);
    for (Index i = 0, at = linear; i < linear; at += linear - i++) {
      row.segment(at, linear - i) = row[i] * row.segment(i, linear - i);
    }
  }
  return expanded;
}

SequenceRows::SequenceRows(const Indices& lengths, Index rows, Index skipped) {
  const double total = std::accumulate(lengths.begin(), lengths.end(), 0.0);
  if (!lengths.empty() && total != static_cast<double>(rows)) {
    refuse("shape", "sequenceLengths adds up to ", static_cast<long long>(total),
           ", but the data has ", rows, " rows.");
  }
  Index end = 0;
  for (const Index length : lengths.empty() ? Indices{rows} : lengths) {
    end += length;
    if (length <= skipped) continue;
    ends_.push_back(count() + length - skipped);
    offsets_.push_back(end - count());
  }
}

Matrix SequenceRows::gather(Range range, Index width,
                            const std::function<Matrix(Range)>& make) const {
  auto sequence = std::ranges::upper_bound(ends_, range.first) - ends_.begin();
  if (range.end() <= ends_[sequence]) return make({range.first + offsets_[sequence], range.count});
  Matrix rows(range.count, width);
  for (Index at = range.first; at < range.end(); at = ends_[sequence++]) {
    const Index count = std::min(range.end(), ends_[sequence]) - at;
    rows.middleRows(at - range.first, count) = make({at + offsets_[sequence], count});
  }
  return rows;
}

template Matrix Expansion::of(const View<float>&, Range) const;
template Matrix Expansion::of(const View<double>&, Range) const;

}  // namespace lf

#include "factors/answers.h"

#include <array>

#include "runtime/error.h"
#include "runtime/finite.h"

namespace lf {
namespace {

/// By Newton's method, which from 0 never overshoots.
double thresholdAbove(double share) {
  double z = 0;
  for (double step = 1; std::abs(step) > 1e-7; z += step) {
    step = (share - normalBelow(z)) / normalDensity(z);
  }
  return z;
}

}  // namespace

Answers::Answers(const Matrix& x)
    : rows_(x.rows()),
      items_(x.cols()),
      codes_(x.size()),
      counts_(Vector::Zero(x.cols())),
      shares_(Matrix::Zero(x.cols(), kMostCategories + 1)),
      scores_(shares_) {
  hasGaps<double>(x);
  for (Index j = 0; j < cols(); ++j) {
    encode(x, j);
    placeThresholds(j);
  }
}

// Values are numbered as they first appear, and then again by their rank.
void Answers::encode(const Matrix& x, Index j) {
  std::array<double, kMostCategories> seen{};
  Index size = 0;
  std::uint8_t* codes = codes_.data() + j * rows_;
  for (Index i = 0; i < rows_; ++i) {
    const double value = x(i, j);
    Index code = kMostCategories;
    for (Index c = 0; c < size; ++c) code = seen[c] == value ? c : code;
    if (code == kMostCategories && !std::isnan(value)) {
      if (size == kMostCategories) {
        refuse("option", "Polychoric correlations are for answers on a scale, but ", nameColumn(j),
               " has more than ", size, " different values. Leave it out, or use Pearson's.");
      }
      code = size++;
      seen[code] = value;
    }
    codes[i] = static_cast<std::uint8_t>(code);
  }
  if (size < 2) {
    refuse("rank", "Correlations are not defined for a constant column. Leave out ", nameColumn(j),
           ".");
  }
  std::array<std::uint8_t, kMostCategories + 1> ranks{};
  ranks.back() = static_cast<std::uint8_t>(size);
  items_[j].categories.resize(size);
  for (Index c = 0; c < size; ++c) {
    for (Index other = 0; other < size; ++other) ranks[c] += seen[other] < seen[c] ? 1 : 0;
    items_[j].categories[ranks[c]] = seen[c];
  }
  for (Index i = 0; i < rows_; ++i) {
    codes[i] = ranks[codes[i]];
    ++shares_(j, codes[i]);
  }
  counts_[j] = static_cast<double>(rows_) - shares_(j, size);
}

void Answers::placeThresholds(Index j) {
  Item& item = items_[j];
  item.thresholds.resize(item.size() - 1);
  double below = 0;
  double variance = 0;
  for (Index c = 0; c < item.size(); ++c) {
    below += shares_(j, c);
    shares_(j, c) /= counts_[j];
    if (c + 1 < item.size()) item.thresholds[c] = thresholdAbove(below / counts_[j]);
    scores_(j, c) = (normalDensity(item.edge(c)) - normalDensity(item.edge(c + 1))) / shares_(j, c);
    variance += shares_(j, c) * square(scores_(j, c));
  }
  for (Index c = 0; c < item.size(); ++c) scores_(j, c) /= variance;
}

void Answers::shuffle(Random& random) {
  Indices answered(rows_);
  for (Index j = 0; j < cols(); ++j) {
    std::uint8_t* codes = codes_.data() + j * rows_;
    for (Index i = 0, count = 0; i < rows_; ++i) {
      if (codes[i] == items_[j].size()) continue;
      answered[count++] = i;
      std::swap(codes[i], codes[answered[random.below(count)]]);
    }
  }
}

}  // namespace lf

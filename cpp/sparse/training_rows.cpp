#include "sparse/training_rows.h"

#include "linalg/centring.h"
#include "runtime/finite.h"
#include "stats/column_summary.h"

namespace lf {
namespace {

/// The squared norm of the entries that a row has.
template <class T>
double energyOf(const T* row, Index d) {
  if (const T quick = simd::dot(row, row, d); std::isnormal(quick)) return quick;
  double energy = 0;
  for (Index j = 0; j < d; ++j) energy += std::isnan(row[j]) ? 0 : square<double>(row[j]);
  return energy;
}

struct Ceiling {
  double energy = kInfinity;  ///< Of a row.
  double keptShare = 1;       ///< Of all rows' energy.
};

/// None, unless rows too few to learn from hold nine tenths of the energy.
template <class T>
Ceiling ceilingOf(const View<T>& x) {
  const Index few = std::min<Index>(10, x.rows() / 50);
  Vector energies(x.rows());
  Vector largest = Vector::Zero(few + 1);  // Rising.
  for (Index i = 0; i < x.rows(); ++i) {
    energies[i] = energyOf(x.row(i).data(), x.cols());
    largest[0] = std::max(largest[0], energies[i]);
    for (Index j = 0; j < few && largest[j] > largest[j + 1]; ++j)
      std::swap(largest[j], largest[j + 1]);
  }
  const double kept = energies.cwiseMin(largest[0]).sum() / energies.sum();
  return kept > 0 && kept < 0.1 ? Ceiling{largest[0], kept} : Ceiling{};
}

}  // namespace

template <class T>
TrainingRows::TrainingRows(const View<T>& x, bool center, bool shrinksHugeRows, Seed seed)
    : random_(seed), order_(random_.permutation(x.rows())) {
  const ColumnSummary columns = hasGaps<T>(x) ? summarizeObserved<T>(x) : summarizeColumns<T>(x);
  mean = center ? columns.mean : Vector::Zero(x.cols());
  typicalNorm = std::sqrt(columns.variance.sum() + (columns.mean - mean).squaredNorm());
  requireNoOverflow(typicalNorm < std::numeric_limits<T>::max() &&
                    (typicalNorm == 0 || typicalNorm > std::numeric_limits<T>::min()));
  if (typicalNorm == 0) typicalNorm = 1;
  const Ceiling ceiling = shrinksHugeRows ? ceilingOf<T>(x) : Ceiling{};
  typicalNorm *= std::sqrt(ceiling.keptShare);
  const Centring<double> centring(mean, Vector::Constant(x.cols(), 1 / typicalNorm));
  read_ = [&x, centring, ceiling](std::span<const Index> which) {
    Rows<T> rows(std::ssize(which), x.cols());
    for (Index i = 0; i < rows.rows(); ++i) {
      rows.row(i) = x.row(which[i]);
      if (ceiling.keptShare == 1) continue;
      const double energy = energyOf(rows.row(i).data(), x.cols());
      if (energy > ceiling.energy)
        rows.row(i) *= static_cast<T>(std::sqrt(ceiling.energy / energy));
    }
    return centring.of<T>(rows);
  };
}

template <class S>
Rows<S> TrainingRows::at(Range places) const {
  return read_(std::span(order_).subspan(places.first, places.count)).template cast<S>();
}

Range TrainingRows::tail(Index most) const {
  const Index size = std::min(most, count());
  return {count() - size, size};
}

Range TrainingRows::nextBatch(Index most) {
  const Index size = std::min(most, count());
  if (next_ + size > count()) {
    order_ = random_.permutation(count());
    next_ = 0;
  }
  next_ += size;
  return {next_ - size, size};
}

template TrainingRows::TrainingRows(const View<float>&, bool, bool, Seed);
template TrainingRows::TrainingRows(const View<double>&, bool, bool, Seed);
template Rows<float> TrainingRows::at(Range) const;
template Rows<double> TrainingRows::at(Range) const;

}  // namespace lf

#include "autoencoders/training.h"

#include <algorithm>

#include "autoencoders/adam.h"
#include "runtime/parallel.h"
#include "stats/column_summary.h"

namespace lf {
namespace {

void shuffleRows(Rows<float>& rows, Random& random) {
  for (Index i = rows.rows() - 1; i > 0; --i) {
    float* row = rows.row(i).data();
    const Index other = random.below(i + 1);
    if (other != i) std::swap_ranges(row, row + rows.cols(), rows.row(other).data());
  }
}

/// Sets the centre and the scales, and gives each column's factor.
Vector chooseUnits(StandardRows& rows, const ColumnSummary& columns, bool scalesColumns,
                   double energy) {
  Vector factors = columns.standardizer();
  rows.centre = columns.mean;
  rows.scale = Vector::Ones(factors.size());
  double total = 0;
  for (Index j = 0; j < factors.size(); ++j) {
    if (factors[j] == 0) continue;
    if (scalesColumns) rows.scale[j] = 1 / factors[j];
    factors[j] = 1 / rows.scale[j];
    total += columns.variance[j] * square(factors[j]);
  }
  if (total == 0) requireRank(1, 0);
  rows.unit = std::sqrt(total / energy);
  return factors / rows.unit;
}

}  // namespace

template <class T>
StandardRows StandardRows::of(Rows<T> x, bool scalesColumns, double energy, Random& random) {
  StandardRows rows;
  const Vector factors = chooseUnits(rows, summarizeColumns<T>(x), scalesColumns, energy);
  const T* from = x.data();
  if constexpr (std::is_same_v<T, float>) {
    rows.values.swap(x);
  } else {
    rows.values.resize(x.rows(), x.cols());
  }
  float* to = rows.values.data();
  for (Index i = 0; i < rows.values.rows(); ++i) {
    for (Index j = 0; j < factors.size(); ++j)
      *to++ = static_cast<float>((*from++ - rows.centre[j]) * factors[j]);
  }
  shuffleRows(rows.values, random);
  return rows;
}

Schedule::Schedule(const TrainingOptions& options, Index rows, Index largestBatch,
                   double defaultRate)
    : batchSize(std::min(
          rows, options.batchSize.value_or(std::clamp<Index>(rows / 128 * 8, 32, largestBatch)))),
      peakRate(options.learningRate.value_or(defaultRate)) {
  constexpr double kUsualSteps = 4000;
  const double stepsPerEpoch = static_cast<double>(rows) / static_cast<double>(batchSize);
  const double epochs =
      options.epochs.value_or(std::clamp(kUsualSteps / stepsPerEpoch, 2.0, 500.0));
  steps = static_cast<Index>(std::min(std::ceil(epochs * stepsPerEpoch), 2e9));
}

double Schedule::rateAt(Index step) const {
  const double done = (static_cast<double>(step) + 0.5) / static_cast<double>(steps);
  return peakRate * std::min({50 * done, 1.0, 2 * (1 - done)});
}

void train(const View<float>& rows, const Schedule& schedule, Random& random, const Learn& learn,
           const Checkpoint& checkpoint) {
  Rows<float> batch(schedule.batchSize, rows.cols());
  Indices order;
  const auto drawBatch = [&] {
    for (Index i = 0; i < batch.rows(); ++i) {
      if (order.empty()) order = random.permutation(rows.rows());
      batch.row(i) = rows.row(order.back());
      order.pop_back();
    }
  };
  for (const Range stretch : Blocks{schedule.steps, divideRoundingUp(schedule.steps, 100)}) {
    double loss = 0;
    for (Index step = stretch.first; step < stretch.end(); ++step) {
      heartbeat();
      drawBatch();
      loss += learn(batch, Adam::corrected(schedule.rateAt(step), static_cast<double>(step + 1)));
    }
    if (!std::isfinite(loss)) {
      refuse("option", "Training diverged. Lower learningRate, which is ", schedule.peakRate, ".");
    }
    checkpoint(loss / static_cast<double>(stretch.count),
               static_cast<double>(stretch.end()) / static_cast<double>(schedule.steps));
  }
}

void requireTrainable(double weights, const char* cure) {
  if (weights <= 4e7) return;
  refuse("too-large", "The network would have ", weights,
         " weights, and the limit is 40 million. Lower ", cure, ".");
}

template StandardRows StandardRows::of(Rows<float>, bool, double, Random&);
template StandardRows StandardRows::of(Rows<double>, bool, double, Random&);

}  // namespace lf

// What the training of both autoencoders shares: the rows, and the schedule of mini-batches.
#pragma once

#include <functional>

#include "runtime/random.h"
#include "runtime/report.h"

namespace lf {

/// The rows as floats, in a random order, as (x − centre) / (scale · unit).
struct StandardRows {
  Vector centre;
  Vector scale;  ///< Each column's deviation, or ones.
  double unit = 1;
  Rows<float> values;

  /// `unit` makes a row's mean squared norm `energy`. Floats are changed where they lie.
  template <class T>
  static StandardRows of(Rows<T> x, bool scalesColumns, double energy, Random& random);
};

struct TrainingOptions {
  std::optional<double> epochs;
  std::optional<Index> batchSize;
  std::optional<double> learningRate;
  Seed seed = kDefaultSeed;
};

struct Schedule {
  Index batchSize;
  Index steps;
  double peakRate;

  /// The options, or else defaults for that many rows.
  Schedule(const TrainingOptions& options, Index rows, Index largestBatch, double defaultRate);

  /// It rises over the first fiftieth of the steps, and falls to zero over the second half.
  [[nodiscard]] double rateAt(Index step) const;
};

/// Takes one step on a mini-batch, at a rate for `Adam`, and gives the batch's mean loss.
using Learn = std::function<double(const Rows<float>& batch, float rate)>;

/// Hears, up to 100 times, of the mean loss since its last call and the share of the steps taken.
using Checkpoint = std::function<void(double loss, double fraction)>;

void train(const View<float>& rows, const Schedule& schedule, Random& random, const Learn& learn,
           const Checkpoint& checkpoint);

/// Refuses a network that would not fit in memory with its optimizer.
void requireTrainable(double weights, const char* cure);

}  // namespace lf

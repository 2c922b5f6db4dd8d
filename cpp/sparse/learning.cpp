#include "sparse/learning.h"

#include "linalg/centring.h"
#include "linalg/conventions.h"
#include "runtime/finite.h"
#include "runtime/parallel.h"
#include "runtime/random.h"
#include "sparse/dictionary.h"
#include "stats/column_summary.h"

namespace lf {
namespace {

Index atomCount(Index features, const LearningOptions& options) {
  const Index count = options.initialLoadings ? options.initialLoadings->cols()
                                              : options.nComponents.value_or(2 * features);
  constexpr Index kMostAtoms = 8192;
  if (count > kMostAtoms || static_cast<double>(count) * static_cast<double>(features) > 3e7) {
    throw Error("too-large", text(count, " atoms of ", features, " entries are past the limit of ",
                                  kMostAtoms, " atoms and 30 million entries. Lower nComponents."));
  }
  return count;
}

/// The rows, centred and divided by their root-mean-square norm, in a random order.
template <class T>
class TrainingRows {
 public:
  TrainingRows(const View<T>& x, const LearningOptions& options)
      : x_(x), random_(options.seed), order_(random_.permutation(x.rows())) {
    const ColumnSummary columns = hasGaps<T>(x) ? summarizeObserved<T>(x) : summarizeColumns<T>(x);
    mean = options.center ? columns.mean : Vector::Zero(x.cols());
    typicalNorm = std::sqrt(columns.variance.sum() + (columns.mean - mean).squaredNorm());
    requireNoOverflow(typicalNorm < std::numeric_limits<T>::max() &&
                      (typicalNorm == 0 || typicalNorm > std::numeric_limits<T>::min()));
    if (typicalNorm == 0) typicalNorm = 1;
  }

  [[nodiscard]] Index count() const { return x_.rows(); }

  [[nodiscard]] Rows<T> at(Range places) const {
    Rows<T> rows(places.count, x_.cols());
    for (Index i = 0; i < places.count; ++i) rows.row(i) = x_.row(order_[places.first + i]);
    Centring<T>(mean, Vector::Constant(x_.cols(), 1 / typicalNorm)).template apply<T>(rows, rows);
    return rows;
  }

  /// The last rows of this pass, which it learns from last.
  [[nodiscard]] Rows<T> tail(Index most) const {
    const Index size = std::min(most, count());
    return at({count() - size, size});
  }

  Rows<T> nextBatch(Index most) {
    const Index size = std::min(most, count());
    if (next_ + size > count()) {
      order_ = random_.permutation(count());
      next_ = 0;
    }
    next_ += size;
    return at({next_ - size, size});
  }

  Vector mean;
  double typicalNorm;

 private:
  View<T> x_;
  Random random_;
  Indices order_;
  Index next_ = 0;
};

/// The given atoms, or rows of the data. A little noise parts equal rows and fills empty ones.
template <class T>
Rows<T> startingAtoms(const TrainingRows<T>& rows, Index count, const LearningOptions& options) {
  Matrix atoms = Random(options.seed + 1).normals(count, rows.mean.size()).rowwise().normalized();
  const Matrix given = options.initialLoadings
                           ? Matrix(options.initialLoadings->transpose())
                           : rows.at({0, std::min(count, rows.count())}).template cast<double>();
  const double noise = options.initialLoadings ? 0 : 0.05;
  for (Index j = 0; j < given.rows(); ++j) {
    const Row<double> atom = given.row(j).array().isNaN().select(0, given.row(j));
    if (atom.isZero(0)) continue;
    atoms.row(j) = (atom.stableNormalized() + noise * atoms.row(j)).normalized();
  }
  return atoms.cast<T>();
}

template <class T>
class Learner {
 public:
  Learner(const View<T>& x, const LearningOptions& options, const Observer<SparseModel>& observer)
      : options_(options),
        observer_(observer),
        stopping_{
            options.maxIterations,
            options.tolerance.value_or(options.method == LearningMethod::kOnline ? 2e-3 : 1e-4)},
        rows_(x, options),
        watched_(rows_.tail(512)),
        lambda_(options.lambda.value_or(defaultLambda(rows_.typicalNorm, x.cols()))),
        dictionary_(startingAtoms(rows_, atomCount(x.cols(), options), options),
                    {.lambda = lambda_ / rows_.typicalNorm, .nonnegative = options.nonnegative}) {}

  Fitted<SparseModel> fit() {
    const std::optional<double> objective = descend(kInfinity);
    if (objective) escapeLocalMinima(*objective);
    report_.finish(objective ? Termination::kTolerance : Termination::kMaxIterations,
                   "Dictionary learning");
    SparseModel model = describe();
    return {std::move(model), std::move(report_)};
  }

 private:
  /// The objective at which it converged, or nothing if the iterations ran out. Batch steps are
  /// reported only once they are below `ceiling`, so that the trace never rises.
  std::optional<double> descend(double ceiling) {
    return options_.method == LearningMethod::kOnline ? online() : batch(ceiling);
  }

  /// Moves a surplus atom to where the error is largest, for as long as that ends better.
  void escapeLocalMinima(double objective) {
    constexpr int kMostFailures = 2;
    for (int failures = 0; failures < kMostFailures;) {
      const std::optional<Index> surplus = dictionary_.surplusAtom();
      if (!surplus) return;
      const Dictionary<T> before = dictionary_;
      dictionary_.restart({*surplus}, dictionary_.code(rows_.nextBatch(512)).residuals);
      const double after = descend(objective).value_or(kInfinity);
      failures += after < objective * (1 - stopping_.tolerance) ? 0 : 1;
      if (after >= objective) dictionary_ = before;
      objective = std::min(objective, after);
    }
  }

  // A mini-batch's objective is too noisy to stop on, so a fixed sample is coded now and then.
  std::optional<double> online() {
    const Index stepsPerCheck = std::clamp<Index>(6144 / options_.batchSize, 8, 400);
    double lastObjective = kInfinity;
    double fall = 1;
    // Each batch is coded while the one before updates the atoms, so that threads share both.
    Rows<T> lastBatch;
    CodedRows<T> coded;
    const auto learnFromLast = [&] {
      if (lastBatch.size() == 0) return;
      // Old codes came from worse atoms, so only about the last fifth of the run is remembered.
      const double age = steps_ + (options_.initialLoadings ? 30 : 0);
      dictionary_.forget(static_cast<T>(std::pow(1 - 1 / (age + 1), 4)));
      dictionary_.remember(std::exchange(lastBatch, {}), coded.codes);
      dictionary_.update(1);
    };
    for (int step = 1; steps_ < stopping_.maxIterations; ++step) {
      Rows<T> batch = rows_.nextBatch(options_.batchSize);
      coded = dictionary_.code(batch, learnFromLast);
      lastBatch = std::move(batch);
      const bool checks = step % stepsPerCheck == 0;
      if (++steps_ == stopping_.maxIterations || checks) learnFromLast();
      record(coded.objective / static_cast<double>(coded.codes.rows()), fall);
      if (!checks) continue;

      const CodedRows<T> check = dictionary_.code(watched_);
      fall = (lastObjective - check.objective) / (check.objective + 1e-300);
      if (fall <= stopping_.tolerance) return check.objective;
      lastObjective = check.objective;
      if (stopping_.maxIterations - steps_ >= stepsPerCheck) {
        dictionary_.restart(dictionary_.repeatedAtoms(), coded.residuals);
        dictionary_.restart(dictionary_.idleAtoms(0.1), check.residuals);
      }
    }
    return std::nullopt;
  }

  std::optional<double> batch(double ceiling) {
    const Blocks blocks{rows_.count(), 2048};
    double lastObjective = kInfinity;
    while (steps_ < stopping_.maxIterations) {
      dictionary_.forget(0);
      double objective = 0;
      Rows<T> residuals;
      for (Index i = 0; i < blocks.count(); ++i) {
        const Rows<T> block = rows_.at(blocks[i]);
        CodedRows<T> coded = dictionary_.code(block);
        dictionary_.remember(block, coded.codes);
        objective += coded.objective / static_cast<double>(rows_.count());
        if (i == steps_ % blocks.count()) residuals = std::move(coded.residuals);
      }
      ++steps_;
      dictionary_.update(3);
      dictionary_.restart(dictionary_.idleAtoms(0), residuals);
      const double fall = (lastObjective - objective) / (objective + 1e-300);
      if (objective < ceiling) record(objective, fall);
      if (fall <= stopping_.tolerance) return objective;
      lastObjective = objective;
    }
    return std::nullopt;
  }

  void record(double objective, double fall) {
    const double fraction = pace_.fractionAfter(fall);
    recordIteration(report_, observer_, objective * square(rows_.typicalNorm), fraction,
                    [&] { return snapshot(); });
  }

  [[nodiscard]] SparseModel snapshot() const {
    const Matrix atoms = dictionary_.atoms().template cast<double>().rowwise().normalized();
    return {rows_.mean, atoms.transpose(), lambda_, options_.nonnegative};
  }

  /// Orders the atoms by use, and measures the spread of the codes and of the residuals.
  SparseModel describe() {
    SparseModel model = snapshot();
    const Rows<T> sample = rows_.tail(rows_.count() <= 8192 ? 8192 : 2048);
    const CodedRows<T> coded = dictionary_.code(sample);
    Vector uses = Vector::Zero(model.loadings.cols());
    for (const Index atom : coded.codes.indices) uses[atom] += 1;
    const Index nonzeroRows = (coded.residuals.rowwise().squaredNorm().array() > 0).count();
    if (50 * std::ssize(coded.codes.values) < nonzeroRows) {
      report_.warn("all-zero-codes",
                   text("With lambda ", lambda_,
                        " nearly every code is zero, so little was learnt. Lower it, or look for a "
                        "few huge values: the rows' root-mean-square norm is ",
                        rows_.typicalNorm, "."));
    }
    warnOfInexactCodes(report_, coded.codes.inexactRows);
    // Samples get the data's mean square. A Laplace or exponential variable of scale b has 2 b².
    const auto observed = std::max(1.0, static_cast<double>((!sample.array().isNaN()).count()));
    const double noise = coded.residuals.squaredNorm() / observed;
    const double signal = std::max(0.0, 1 - noise * static_cast<double>(sample.cols()));
    model.noiseVariance = square(rows_.typicalNorm) * noise;
    model.priorScale = rows_.typicalNorm * std::sqrt(signal / static_cast<double>(2 * uses.size()));

    Arrangement arrangement = Arrangement::of(model.loadings, uses);
    if (options_.nonnegative) arrangement.signs.setOnes();
    model.loadings = arrangement.columns(model.loadings);
    return model;
  }

  LearningOptions options_;
  Observer<SparseModel> observer_;
  Stopping stopping_;
  Pace pace_{stopping_};
  TrainingRows<T> rows_;
  Rows<T> watched_;
  double lambda_;
  Dictionary<T> dictionary_;
  Report report_;
  int steps_ = 0;
};

}  // namespace

template <class T>
Fitted<SparseModel> learnDictionary(const View<T>& x, const LearningOptions& options,
                                    const Observer<SparseModel>& observer) {
  requireRows(static_cast<double>(x.rows()), 2, "SparseCoding");
  requireFeatures(options.initialLoadings, x.cols());
  return Learner<T>(x, options, observer).fit();
}

template Fitted<SparseModel> learnDictionary(const View<float>&, const LearningOptions&,
                                             const Observer<SparseModel>&);
template Fitted<SparseModel> learnDictionary(const View<double>&, const LearningOptions&,
                                             const Observer<SparseModel>&);

}  // namespace lf

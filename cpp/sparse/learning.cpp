#include "sparse/learning.h"

#include "numerics/centring.h"
#include "numerics/conventions.h"
#include "numerics/finite.h"
#include "numerics/moments.h"
#include "sparse/dictionary.h"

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
    requireNoOverflow(typicalNorm < std::numeric_limits<T>::max() && (typicalNorm == 0 || typicalNorm > std::numeric_limits<T>::min()));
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
        rows_(x, options),
        lambda_(options.lambda.value_or(defaultLambda(rows_.typicalNorm, x.cols()))),
        dictionary_(startingAtoms(rows_, atomCount(x.cols(), options), options),
                    {.lambda = lambda_ / rows_.typicalNorm, .nonnegative = options.nonnegative}) {}

  Fitted<SparseModel> fit() {
    const bool converged = options_.method == LearningMethod::kOnline ? online() : batch();
    report_.finish(converged, "Dictionary learning");
    SparseModel model = describe();
    return {std::move(model), std::move(report_)};
  }

 private:
  // A mini-batch's objective is too noisy to stop on, so a fixed sample is coded now and then.
  bool online() {
    constexpr Index kRowsPerCheck = 6144;
    const auto stepsPerCheck =
        static_cast<int>(std::max<Index>(kRowsPerCheck / std::min(options_.batchSize, rows_.count()), 4));
    const Stopping stopping{options_.maxIterations, options_.tolerance.value_or(2e-3)};
    const Rows<T> watched = rows_.tail(512);
    double lastObjective = kInfinity;
    double fall = 1;
    for (int step = 1; step <= stopping.maxIterations; ++step) {
      const Rows<T> batch = rows_.nextBatch(options_.batchSize);
      const CodedRows<T> coded = dictionary_.code(batch);
      // Old codes came from worse atoms, so only about the last tenth of the run is remembered.
      const double age = step + (options_.initialLoadings ? 30 : 0);
      dictionary_.forget(static_cast<T>(std::pow(1 - 1 / (age + 1), 10)));
      dictionary_.remember(batch, coded);
      dictionary_.update(1);
      record(coded.objective / static_cast<double>(batch.rows()), stopping.fraction(step, fall));
      if (step % std::min(stepsPerCheck, 24) != 0) continue;

      const CodedRows<T> check = dictionary_.code(watched);
      fall = (lastObjective - check.objective) / (check.objective + 1e-300);
      if (fall <= stopping.tolerance) return true;
      lastObjective = check.objective;
      if (step + stepsPerCheck <= stopping.maxIterations) {
        dictionary_.restart(dictionary_.repeatedAtoms(), coded.residuals);
        dictionary_.restart(dictionary_.idleAtoms(0.1), check.residuals);
      }
    }
    return false;
  }

  bool batch() {
    const Stopping stopping{options_.maxIterations, options_.tolerance.value_or(1e-4)};
    const Blocks blocks{rows_.count(), 2048};
    double lastObjective = kInfinity;
    for (int step = 1; step <= stopping.maxIterations; ++step) {
      dictionary_.forget(0);
      double objective = 0;
      Rows<T> residuals;
      for (Index i = 0; i < blocks.count(); ++i) {
        const Rows<T> block = rows_.at(blocks[i]);
        CodedRows<T> coded = dictionary_.code(block);
        dictionary_.remember(block, coded);
        objective += coded.objective / static_cast<double>(rows_.count());
        if (i == step % blocks.count()) residuals = std::move(coded.residuals);
      }
      dictionary_.update(3);
      dictionary_.restart(dictionary_.idleAtoms(0), residuals);
      const double fall = (lastObjective - objective) / (objective + 1e-300);
      record(objective, stopping.fraction(step, fall));
      if (fall <= stopping.tolerance) return true;
      lastObjective = objective;
    }
    return false;
  }

  void record(double objective, double fraction) {
    fraction_ = std::max(fraction_, fraction);
    recordIteration(report_, observer_, objective * square(rows_.typicalNorm), fraction_,
                    [&] { return snapshot(); });
  }

  [[nodiscard]] SparseModel snapshot() const {
    const Matrix atoms = dictionary_.atoms().template cast<double>().rowwise().normalized();
    return {rows_.mean, atoms.transpose(), lambda_, options_.nonnegative};
  }

  /// Orders the atoms by use, and measures the spread of the codes and of the residuals.
  SparseModel describe() {
    SparseModel model = snapshot();
    const Rows<T> sample = rows_.tail(rows_.count() <= 8192 ? 8192 : 3072);
    const CodedRows<T> coded = dictionary_.code(sample);
    Vector uses = Vector::Zero(model.loadings.cols());
    for (const Index atom : coded.codes.indices) uses[atom] += 1;
    double energy = 0;
    for (const double value : coded.codes.values) energy += square(value);
    if (energy == 0 && !coded.residuals.isZero(0)) {
      report_.warn("all-zero-codes", text("With lambda ", lambda_, " every code is zero, so nothing"
                                          " was learnt. The rows' typical norm is ",
                                          rows_.typicalNorm, "; try a tenth of that."));
    }
    // A Laplace or exponential variable of scale b has the mean square 2 b².
    const auto coefficients = static_cast<double>(sample.rows() * uses.size());
    model.priorScale = rows_.typicalNorm * std::sqrt(energy / coefficients / 2);
    const auto observed = static_cast<double>((!sample.array().isNaN()).count());
    model.noiseVariance =
        square(rows_.typicalNorm) * coded.residuals.squaredNorm() / std::max(observed, 1.0);

    Arrangement arrangement = Arrangement::of(model.loadings, uses);
    if (options_.nonnegative) arrangement.signs.setOnes();
    model.loadings = arrangement.columns(model.loadings);
    return model;
  }

  LearningOptions options_;
  Observer<SparseModel> observer_;
  TrainingRows<T> rows_;
  double lambda_;
  Dictionary<T> dictionary_;
  Report report_;
  double fraction_ = 0;
};

}  // namespace

template <class T>
Fitted<SparseModel> learnDictionary(const View<T>& x, const LearningOptions& options,
                                    const Observer<SparseModel>& observer) {
  requireRows(static_cast<double>(x.rows()), 2, "SparseCoding");
  return Learner<T>(x, options, observer).fit();
}

template Fitted<SparseModel> learnDictionary(const View<float>&, const LearningOptions&,
                                             const Observer<SparseModel>&);
template Fitted<SparseModel> learnDictionary(const View<double>&, const LearningOptions&,
                                             const Observer<SparseModel>&);

}  // namespace lf

#include "sparse/learning.h"

#include "linalg/conventions.h"
#include "sparse/descent.h"
#include "sparse/dictionary.h"
#include "sparse/training_rows.h"

namespace lf {
namespace {

Index atomCount(Index features, const LearningOptions& options) {
  const Index count = options.initialLoadings ? options.initialLoadings->cols()
                                              : options.nComponents.value_or(2 * features);
  constexpr Index kMostAtoms = 8192;
  if (count > kMostAtoms || static_cast<double>(count) * static_cast<double>(features) > 3e7) {
    refuse("too-large", count, " atoms of ", features, " entries are past the limit of ",
           kMostAtoms, " atoms and 30 million entries. Lower nComponents.");
  }
  return count;
}

/// The given atoms, or rows of the data. A little noise parts equal rows and fills empty ones.
Matrix startingAtoms(const TrainingRows& rows, Index count, const LearningOptions& options) {
  Matrix atoms = Random(options.seed + 1).normals(count, rows.mean.size()).rowwise().normalized();
  const Matrix given = options.initialLoadings
                           ? Matrix(options.initialLoadings->transpose())
                           : rows.at<double>({0, std::min(count, rows.count())});
  const double noise = options.initialLoadings ? 0 : 0.05;
  for (Index j = 0; j < given.rows(); ++j) {
    const Row<double> atom = given.row(j).array().isNaN().select(0, given.row(j));
    if (atom.isZero(0)) continue;
    atoms.row(j) = (atom.stableNormalized() + noise * atoms.row(j)).normalized();
  }
  return atoms;
}

/// The options, with each default filled in.
struct Plan {
  Index atoms;
  double lambda;
  bool online;
  Index batchSize;
  Stopping stopping;

  Plan(const TrainingRows& rows, const LearningOptions& options)
      : atoms(atomCount(rows.mean.size(), options)),
        lambda(options.lambda.value_or(defaultLambda(rows.typicalNorm, rows.mean.size()))),
        online(options.method == LearningMethod::kOnline),
        // Updating the atoms costs as much as coding about that many rows.
        batchSize(
            options.batchSize.value_or(std::clamp(atoms, kLeastBatchSize, 8 * kLeastBatchSize))),
        stopping{options.maxIterations, options.tolerance.value_or(online ? 2e-3 : 1e-4)} {}
};

/// For rows of unit norm.
CodingRule codingRule(const TrainingRows& rows, const Plan& plan, const LearningOptions& options) {
  if (options.maxNonzeros) {
    return {.method = CodingMethod::kOmp,
            .maxNonzeros = *options.maxNonzeros,
            .nonnegative = options.nonnegative};
  }
  // An atom whose excess is e would lower the objective by about e² / 2.
  return {.lambda = plan.lambda / rows.typicalNorm,
          .nonnegative = options.nonnegative,
          .leeway = plan.online ? std::sqrt(plan.stopping.tolerance) : 0};
}

template <class T>
class Learner {
 public:
  Learner(TrainingRows& rows, const Plan& plan, const LearningOptions& options,
          const Observer<SparseModel>& observer)
      : plan_(plan),
        options_(options),
        observer_(observer),
        rows_(&rows),
        watched_(rows.at<T>(rows.tail(512))),
        dictionary_(startingAtoms(rows, plan.atoms, options).cast<T>(),
                    codingRule(rows, plan, options)) {}

  Fitted<SparseModel> fit() {
    const Outcome outcome = descend(kInfinity);
    if (isConverged(outcome.termination)) escapeLocalMinima(outcome.objective);
    report_.finish(outcome.termination, "Dictionary learning");
    SparseModel model = describe();
    return {std::move(model), std::move(report_)};
  }

 private:
  struct Outcome {
    Termination termination = Termination::kMaxIterations;
    double objective = kInfinity;
  };

  /// Batch steps are reported only once they are below `ceiling`, so that the trace never rises.
  Outcome descend(double ceiling) {
    // The least change in the atoms turns OMP's greedy choice for a few rows in a thousand, and
    // each of those loses or gains a good part of its energy.
    Descent descent(plan_.stopping.tolerance, kEpsilon<T>, options_.maxNonzeros ? 2e-3 : 0);
    return plan_.online ? online(descent) : batch(descent, ceiling);
  }

  /// Among very many atoms, the share of one is within the tolerance.
  [[nodiscard]] std::optional<Index> surplusAtom() const {
    if (plan_.stopping.tolerance * static_cast<double>(plan_.atoms) > 1) return std::nullopt;
    return dictionary_.surplusAtom();
  }

  /// Moves a surplus atom to where the error is largest, for as long as that ends better.
  void escapeLocalMinima(double objective) {
    constexpr int kMostFailures = 2;
    const double tolerance = plan_.stopping.tolerance;
    for (int failures = 0; failures < kMostFailures;) {
      const std::optional<Index> surplus = surplusAtom();
      if (!surplus) return;
      const Dictionary<T> before = dictionary_;
      dictionary_.restart({*surplus}, dictionary_.code(nextBatch(512)).residuals);
      const double after = descend(objective).objective;
      failures += after < objective * (1 - tolerance) ? 0 : 1;
      if (after >= objective) dictionary_ = before;
      objective = std::min(objective, after);
    }
  }

  // A mini-batch's objective is too noisy to stop on, so a fixed sample is coded now and then.
  Outcome online(Descent& descent) {
    const int mostSteps = plan_.stopping.maxIterations;
    const Index stepsPerCheck = std::clamp<Index>(6144 / plan_.batchSize, 8, 400);
    // A small batch is coded while the one before updates the atoms, so that threads share both.
    // A large one would lose too much by the delay.
    const bool overlaps = plan_.batchSize < 512;
    bool mayEscape = true;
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
    for (int step = 1; steps_ < mostSteps; ++step) {
      Rows<T> batch = nextBatch(plan_.batchSize);
      coded = dictionary_.code(batch, learnFromLast);
      lastBatch = std::move(batch);
      const bool checks = step % stepsPerCheck == 0;
      if (++steps_ == mostSteps || checks || !overlaps) learnFromLast();
      const double checksExpected = descent.expectedChecks() + (mayEscape ? 4 : 0);
      record(coded.meanObjective(), checksExpected * static_cast<double>(stepsPerCheck) - step);
      if (!checks) continue;

      const CodedRows<T> check = dictionary_.code(watched_);
      if (const auto end = descent.check(check.meanObjective()))
        return {*end, check.meanObjective()};
      mayEscape = observer_ && surplusAtom();
      if (mostSteps - steps_ >= stepsPerCheck) {
        dictionary_.restart(dictionary_.repeatedAtoms(), coded.residuals);
        dictionary_.restart(dictionary_.idleAtoms(0.1), check.residuals);
      }
    }
    return {};
  }

  Outcome batch(Descent& descent, double ceiling) {
    const Blocks blocks{rows_->count(), 2048};
    for (int step = 1; steps_ < plan_.stopping.maxIterations; ++step) {
      dictionary_.forget(0);
      double objective = 0;
      Rows<T> residuals;
      for (Index i = 0; i < blocks.count(); ++i) {
        const Rows<T> block = rows_->at<T>(blocks[i]);
        CodedRows<T> coded = dictionary_.code(block);
        dictionary_.remember(block, coded.codes);
        objective += coded.objective / static_cast<double>(rows_->count());
        if (i == steps_ % blocks.count()) residuals = std::move(coded.residuals);
      }
      ++steps_;
      dictionary_.update(3);
      dictionary_.restart(dictionary_.idleAtoms(0), residuals);
      const std::optional<Termination> end = descent.check(objective);
      if (objective < ceiling) record(objective, descent.expectedChecks() - step);
      if (end) return {*end, objective};
    }
    return {};
  }

  Rows<T> nextBatch(Index most) { return rows_->at<T>(rows_->nextBatch(most)); }

  /// `stepsLeft` are those of this descent. Escapes may follow, so a fifth more are allowed for.
  void record(double objective, double stepsLeft) {
    const double expected = std::fmin((steps_ + stepsLeft) * 1.2, plan_.stopping.maxIterations);
    recordIteration(report_, observer_, objective * square(rows_->typicalNorm), steps_ / expected,
                    [&] { return snapshot(); });
  }

  [[nodiscard]] SparseModel snapshot() const {
    const Matrix atoms = dictionary_.atoms().template cast<double>().rowwise().normalized();
    return {rows_->mean, atoms.transpose(),   plan_.lambda, options_.nonnegative, 1,
            0,           options_.maxNonzeros};
  }

  /// Orders the atoms by use, and measures the spread of the codes and of the residuals.
  SparseModel describe() {
    const Range sample = rows_->tail(rows_->count() <= 8192 ? 8192 : 2048);
    Vector uses = Vector::Zero(plan_.atoms);
    Index inexactRows = 0;
    Index nonzeroRows = 0;
    Index observed = 0;
    double squaredError = 0;
    for (const auto [first, count] : Blocks{sample.count, 2048}) {
      const Rows<T> block = rows_->at<T>({sample.first + first, count});
      const CodedRows<T> coded = dictionary_.code(block);
      for (const Index atom : coded.codes.indices) uses[atom] += 1;
      inexactRows += coded.codes.inexactRows;
      nonzeroRows += (coded.residuals.rowwise().squaredNorm().array() > 0).count();
      observed += (!block.array().isNaN()).count();
      squaredError += coded.residuals.template cast<double>().squaredNorm();
    }
    const double norm = rows_->typicalNorm;
    if (50 * uses.sum() < static_cast<double>(nonzeroRows)) {
      report_.warn("all-zero-codes",
                   text("With lambda ", plan_.lambda,
                        " nearly every code is zero, so little was learnt. Lower it, or look for a "
                        "few huge values: the rows' root-mean-square norm is ",
                        norm, "."));
    }
    warnOfInexactCodes(report_, inexactRows);

    // Samples get the data's mean square. A Laplace or exponential variable of scale b has 2 b².
    SparseModel model = snapshot();
    const double noise = squaredError / static_cast<double>(std::max<Index>(observed, 1));
    const double signal = std::max(0.0, 1 - noise * static_cast<double>(model.mean.size()));
    model.noiseVariance = square(norm) * noise;
    model.priorScale = norm * std::sqrt(signal / static_cast<double>(2 * plan_.atoms));

    Arrangement arrangement = Arrangement::of(model.loadings, uses);
    if (options_.nonnegative) arrangement.signs.setOnes();
    model.loadings = arrangement.columns(model.loadings);
    return model;
  }

  Plan plan_;
  LearningOptions options_;
  Observer<SparseModel> observer_;
  TrainingRows* rows_;
  Rows<T> watched_;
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
  if (options.lambda && options.maxNonzeros) {
    refuse("option", "lambda and maxNonzeros each set the sparsity. Give only one of them.");
  }
  // A few huge rows would raise the default λ until every other row's code is zero.
  TrainingRows rows(x, options.center, !options.lambda && !options.center, options.seed);
  const Plan plan(rows, options);
  // The noise of mini-batches is far above the rounding of floats, which take half the time.
  const bool coarse =
      plan.online && plan.stopping.tolerance >= 1e-4 && plan.lambda >= 1e-3 * rows.typicalNorm;
  if (coarse) return Learner<float>(rows, plan, options, observer).fit();
  return Learner<T>(rows, plan, options, observer).fit();
}

template Fitted<SparseModel> learnDictionary(const View<float>&, const LearningOptions&,
                                             const Observer<SparseModel>&);
template Fitted<SparseModel> learnDictionary(const View<double>&, const LearningOptions&,
                                             const Observer<SparseModel>&);

}  // namespace lf

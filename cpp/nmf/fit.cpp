// The parts' lengths are left free, and the penalty is λ Σ size(w) Σ h, which does not depend on
// them. A part's size is its length, or for the Poisson loss its sum.
#include "nmf/fit.h"

#include "linalg/conventions.h"
#include "linalg/simd.h"
#include "nmf/half_step.h"
#include "nmf/start.h"

namespace lf {
namespace {

/// Each row's sum, or its length.
Vector sizesOf(const Matrix& factor, bool asSum) {
  Vector sizes(factor.rows());
  for (Index c = 0; c < sizes.size(); ++c)
    sizes[c] = asSum ? factor.row(c).sum() : factor.row(c).norm();
  return sizes;
}

/// `from` becomes to + reach · (to − from), but no less than least · to.
void extrapolate(Matrix& from, const Matrix& to, double reach, double least) {
  double* entries = from.data();
  const double* ends = to.data();
  for (Index at = 0, size = from.size(); at < size; ++at)
    entries[at] = simd::larger(ends[at] + reach * (ends[at] - entries[at]), least * ends[at]);
}

/// How far to leap: further after each success, and well short of the last failure.
struct Reach {
  double now = 0.5;
  double most = 1;

  void succeed() {
    most = std::min(1.0, most * 1.01);
    now = std::min(most, now * 1.05);
  }
  void fail() {
    most = now;
    now /= 1.5;
  }
};

class Solver {
 public:
  Solver(const NonnegativeTable& table, const NmfOptions& options)
      : table_(&table),
        options_(&options),
        isPoisson_(options.loss == NmfLoss::kPoisson),
        lambda_(isPoisson_ ? options.lambda : options.lambda / table.unit),
        whole_(isPoisson_ ? table.sum : table.sumOfSquares / 2),
        best_(startingFactors(table, options)),
        isCoarse_(!isPoisson_ && !table.hasGaps) {}

  Fitted<Nmf> fit(const Observer<Nmf>& observer) {
    // Given parts are only worth keeping once they have their codes.
    for (int pass = 0; options_->initialLoadings && pass < 10; ++pass)
      improve(Side::kRows, best_.codes, best_.parts);
    const double unit = (isPoisson_ ? table_->unit : square(table_->unit)) /
                        static_cast<double>(table_->count(Side::kRows));
    Report report;
    Pace pace(options_->stopping);
    Termination end = Termination::kMaxIterations;
    while (end == Termination::kMaxIterations &&
           report.iterations() < options_->stopping.maxIterations) {
      bool gains = step();
      if (isCoarse_ && (!gains || outgrowsFloats())) {
        isCoarse_ = leaps_ = false;
        objective_ = kInfinity;
        gains = step();
      }
      history_.push_back(history_.empty() ? objective_ : std::min(objective_, history_.back()));
      const double fall = recentFall();
      recordIteration(report, observer, history_.back() * unit, pace.fractionAfter(fall),
                      [this] { return snapshot(); });
      if (fall <= options_->stopping.tolerance) {
        end = Termination::kTolerance;
      } else if (!gains) {
        end = std::isfinite(objective_) ? Termination::kStalledAtOptimum : Termination::kStalled;
      }
    }
    report.finish(end, "NMF");
    Nmf model = arranged(report);
    return {std::move(model), std::move(report)};
  }

 private:
  static constexpr std::size_t kWindow = 5;

  /// Gives the objective, for the columns' side.
  double improve(Side side, Matrix& own, const Matrix& other) const {
    const Index k = own.rows();
    Penalty penalty{Vector::Zero(k), Vector::Zero(k)};
    const bool bendsParts = side == Side::kColumns && !isPoisson_;
    Vector weights;
    if (lambda_ > 0) {
      weights = sizesOf(other, isPoisson_ || side == Side::kColumns);
      const Vector lengths = sizesOf(own, false);
      // ‖w‖ is at most (‖w‖² / l + l) / 2, with l its present length, and that is a ridge.
      for (Index c = 0; c < k; ++c) {
        (bendsParts ? penalty.ridge : penalty.linear)[c] =
            lambda_ * weights[c] / (bendsParts ? lengths[c] + 1e-30 : 1);
      }
    }
    const double loss = isCoarse_ ? improveTogether<float>(*table_, side, own, other, penalty)
                        : isPoisson_ || table_->hasGaps
                            ? improveEachLine(*table_, options_->loss, side, own, other, penalty)
                            : improveTogether<double>(*table_, side, own, other, penalty);
    return lambda_ > 0 ? loss + lambda_ * weights.dot(sizesOf(own, isPoisson_)) : loss;
  }

  /// One iteration. A leap that does not gain is undone, and a plain step follows. It tells whether
  /// there is more to gain.
  bool step() {
    // A Poisson mean must not leap to zero.
    const double least = isPoisson_ ? 0.5 : 0;
    Factors trial{best_.codes, leaps_ ? std::move(partsAhead_) : best_.parts};
    improve(Side::kRows, trial.codes, trial.parts);
    if (leaps_) {
      extrapolate(codesBehind_, trial.codes, reach_.now, least);
      codesBehind_.swap(trial.codes);
    } else {
      codesBehind_ = trial.codes;
    }
    const double objective = improve(Side::kColumns, trial.parts, trial.codes);
    if (!(objective < objective_)) {
      if (leaps_) reach_.fail();
      return std::exchange(leaps_, false);
    }
    if (leaps_) reach_.succeed();
    partsAhead_ = std::move(best_.parts);
    extrapolate(partsAhead_, trial.parts, reach_.now, least);
    best_ = std::move(trial);
    objective_ = objective;
    return leaps_ = true;
  }

  /// What a fall is measured against: the objective, or what the average part explains if that is
  /// less, as it is in text.
  [[nodiscard]] double yardstick() const {
    const double explained = (whole_ - objective_) / static_cast<double>(best_.parts.rows());
    return std::max(isPoisson_ ? objective_ : std::min(objective_, explained), 1e-5 * whole_);
  }

  [[nodiscard]] double recentFall() const {
    if (history_.size() <= kWindow) return 1;
    return (history_[history_.size() - 1 - kWindow] - history_.back()) / kWindow / yardstick();
  }

  /// Whether floats, in which the objective is a difference, would blur a fall of the tolerance.
  [[nodiscard]] bool outgrowsFloats() const {
    return options_->stopping.tolerance * yardstick() < 1e-7 * (whole_ - objective_);
  }

  /// A part of size 0 becomes flat, so that every column has size 1.
  [[nodiscard]] Nmf snapshot() const {
    const Index d = best_.parts.cols();
    const Vector sizes = sizesOf(best_.parts, isPoisson_);
    const double flat = 1 / (isPoisson_ ? static_cast<double>(d) : std::sqrt(d));
    Matrix loadings(d, sizes.size());
    for (Index j = 0; j < d; ++j) {
      for (Index c = 0; c < sizes.size(); ++c)
        loadings(j, c) = sizes[c] > 0 ? best_.parts(c, j) / sizes[c] : flat;
    }
    return {std::move(loadings), Vector::Zero(d), options_->loss, options_->lambda};
  }

  /// By the sum of their codes. It warns of those that no row uses.
  [[nodiscard]] Nmf arranged(Report& report) const {
    Vector uses = sizesOf(best_.codes, true);
    const Vector sizes = sizesOf(best_.parts, isPoisson_);
    Index used = 0;
    for (Index c = 0; c < uses.size(); ++c) used += (uses[c] *= sizes[c]) > 0 ? 1 : 0;
    if (used < uses.size()) {
      report.warn(
          used == 0 ? "all-zero-codes" : "rank-deficient",
          text("Only ", used, " of the ", uses.size(), " components are used by any row. Lower ",
               lambda_ > 0 ? "lambda or " : "", "nComponents."));
    }
    Nmf model = snapshot();
    model.loadings = Arrangement::of(model.loadings, uses).columns(model.loadings);
    return model;
  }

  const NonnegativeTable* table_;
  const NmfOptions* options_;
  bool isPoisson_;
  double lambda_;
  double whole_;  // The size of the table, in the objective's units.
  Factors best_;
  double objective_ = kInfinity;  // Of those.
  Matrix codesBehind_;            // The best codes, before their leap.
  Matrix partsAhead_;             // The best parts, after theirs.
  Reach reach_;
  bool leaps_ = false;
  bool isCoarse_;  // Whether the products are in float.
  std::vector<double> history_;
};

}  // namespace

Fitted<Nmf> fitNmf(NonnegativeTable table, const NmfOptions& options,
                   const Observer<Nmf>& observer) {
  if (options.loss == NmfLoss::kPoisson) table.indexColumns();
  return Solver(table, options).fit(observer);
}

}  // namespace lf

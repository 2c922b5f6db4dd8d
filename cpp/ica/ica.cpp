#include "ica/ica.h"

#include <algorithm>

#include "ica/fastica.h"
#include "ica/picard.h"
#include "linalg/conventions.h"
#include "linalg/products.h"
#include "stats/whitening.h"

namespace lf {
namespace {

/// The least gradient that sums in float resolve.
constexpr double kFloatTolerance = 2e-6;
constexpr int kMostRestarts = 3;
constexpr double kWeak = 0.03;  // A negentropy. A uniform source has 0.057.

/// Floats are chosen for speed, so a large fit of them stops well within its sampling error.
template <class T>
double toleranceFor(Index rows, Index k, std::optional<double> wanted) {
  if (std::is_same_v<T, double>) return std::max(wanted.value_or(1e-7), 1e-13);
  const bool large = static_cast<double>(rows) * static_cast<double>(k * k) > 2e6;
  return std::max(wanted.value_or(large ? std::min(3e-4, 0.15 / std::sqrt(rows)) : 1e-5),
                  kFloatTolerance);
}

void requireCompatible(const IcaOptions& options) {
  const bool infomax = options.algorithm == IcaAlgorithm::kInfomax;
  if (options.deflation && (infomax || options.algorithm == IcaAlgorithm::kPicard)) {
    throw Error("option", R"(deflation is a form of FastICA. Use it with algorithm "fastica".)");
  }
  if (infomax && options.contrast != Contrast::kLogcosh) {
    throw Error("option", R"(The algorithm "infomax" is defined for the contrast "logcosh" only.)");
  }
}

Matrix startingPoint(const Matrix& whiten, const IcaOptions& options) {
  const Index k = whiten.rows();
  Random random(options.seed);
  if (!options.initialLoadings) return randomOrthonormalRows(k, k, random);
  const auto inverse = leftInverse(product<double>(whiten, *options.initialLoadings));
  if (!inverse) {
    throw Error("rank", "The columns of initialLoadings are linearly dependent within this data.");
  }
  Matrix w = inverse->rowwise().normalized();
  if (options.algorithm == IcaAlgorithm::kInfomax) return w;
  return nearestOrthonormal(nearestOrthonormal(w));
}

/// Runs the chosen solver on one set of samples after another, each from the last one's result.
class Stages {
 public:
  Stages(IcaOptions options, Matrix start,
         std::function<void(const Matrix&, double, double)> onStep)
      : options_(std::move(options)),
        solution_{std::move(start), {}, false},
        onStep_(std::move(onStep)) {}

  void run(const Sweeper& samples, double tolerance, int mostSteps) {
    const int limit = steps_ + std::min(mostSteps, options_.maxIterations - steps_);
    const auto remaining = [&] {
      return SolverRun{samples,
                       options_.contrast,
                       {options_.deflation ? mostSteps : limit - steps_, tolerance},
                       [this](const Matrix& w, double objective, double error) {
                         ++steps_;
                         onStep_(w, objective, error);
                       }};
    };
    if (options_.deflation) {
      solution_ = deflationFastIca(remaining(), solution_.w);
    } else if (options_.algorithm == IcaAlgorithm::kFastIca) {
      solution_ = symmetricFastIca(remaining(), solution_.w, Patience::kToTheEnd);
    } else if (options_.algorithm == IcaAlgorithm::kPicard) {
      solution_ = orthogonalPicard(remaining(), solution_.w);
    } else if (options_.algorithm == IcaAlgorithm::kInfomax) {
      solution_ = infomaxPicard(remaining(), solution_.w);
    } else {
      // FastICA takes the long first strides, and Picard ends what it cannot.
      solution_ = symmetricFastIca(remaining(), solution_.w, Patience::kWhileQuick);
      if (!solution_.converged) solution_ = orthogonalPicard(remaining(), solution_.w);
    }
  }

  void moveTo(Matrix w) { solution_.w = std::move(w); }
  [[nodiscard]] const Solution& solution() const { return solution_; }

 private:
  IcaOptions options_;
  Solution solution_;
  std::function<void(const Matrix&, double, double)> onStep_;
  int steps_ = 0;
};

/// Early sweeps need neither all the samples nor double precision.
template <class T>
void runCheapStages(Stages& stages, const WhiteSamples<T>& samples, Index rows,
                    const IcaOptions& options, double tolerance) {
  const Index k = stages.solution().w.rows();
  // Odd, so that it is not in step with the usual periods.
  const Index stride = (rows / (2000 + 500 * k) - 1) | 1;
  if (stride >= 5 && !options.initialLoadings) {
    stages.run(WhiteSamples<float>(samples, stride).sweeper(), 1e-3, options.maxIterations / 20);
  }
  if (std::is_same_v<T, double> && static_cast<double>(rows) * static_cast<double>(k * k) > 2e7) {
    stages.run(WhiteSamples<float>(samples, 1).sweeper(), std::max(tolerance, kFloatTolerance),
               options.maxIterations);
  }
}

// A blend of a flat and a spiky source can look Gaussian, and hold a solver at a false optimum. So
// pairs of weak sources are tried at other angles (as in Tichavský, Koldovský and Oja 2006).
std::optional<Matrix> turnOutOfFalseOptimum(const Sweeper& samples, const Matrix& w,
                                            const Vector& negentropies, double rows) {
  Indices weak = descendingOrder(-negentropies);
  weak.resize(std::min<Index>(4, (negentropies.array() < kWeak).count()));
  std::optional<Matrix> best;
  double bestGain = 12 / rows;  // More than chance gives.
  for (std::size_t i = 0; i < weak.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Indices pair{weak[i], weak[j]};
      Matrix turned(2, w.cols());
      turned << w.row(pair[0]) + w.row(pair[1]), w.row(pair[0]) - w.row(pair[1]);
      turned.rowwise().normalize();
      const double after =
          samples.sweep(turned, Contrast::kLogcosh, false).value.unaryExpr(&negentropy).sum();
      const double gain = after - 1.2 * negentropies(pair).sum();
      if (gain <= bestGain) continue;
      bestGain = gain;
      best.emplace(w)(pair, Eigen::placeholders::all) = turned;
    }
  }
  return best;
}

/// Pairs each source with the initial one that it correlates with most, strongest pairs first.
Arrangement matchInitial(const Matrix& w, const Matrix& initial) {
  const Matrix correlations = rowProducts<double>(initial, w);
  Matrix strengths = correlations.cwiseAbs();
  Arrangement arrangement{Indices(w.rows()), Vector(w.rows())};
  for (Index pair = 0; pair < w.rows(); ++pair) {
    Index place = 0;
    Index source = 0;
    strengths.maxCoeff(&place, &source);
    arrangement.order[place] = source;
    arrangement.signs[place] = correlations(place, source) < 0 ? -1 : 1;
    strengths.row(place).setConstant(-1);
    strengths.col(source).setConstant(-1);
  }
  return arrangement;
}

// A smooth source holds fewer independent samples than rows; a plainly shaped wave is let off that.
template <class T>
Vector independentSamples(const WhiteSamples<T>& samples, const Matrix& w,
                          const Vector& negentropies, double rows) {
  Vector counts = Vector::Constant(w.rows(), rows);
  if (negentropies.minCoeff() >= kWeak) return counts;
  const Vector autocorrelations = samples.autocorrelation(w);
  for (Index j = 0; j < counts.size(); ++j) {
    const double memory =
        negentropies[j] < kWeak ? std::pow(std::clamp(autocorrelations[j], 0.0, 1.0), 4) : 0;
    counts[j] = rows * (1 - memory) / (1 + memory);
  }
  return counts;
}

// For a Gaussian source, √(2 n · negentropy) is the size of a standard normal variable. A search
// over the rotations of m such sources raises it by up to about √m.
void warnOfGaussianSources(Report& report, const Vector& negentropies, const Vector& independent,
                           double rows) {
  const Vector scores = (2 * independent.cwiseProduct(negentropies)).cwiseSqrt();
  const Indices order = descendingOrder(-scores);
  for (Index m = scores.size(); m >= 2; --m) {
    if (scores[order[m - 1]] > 2.4 + 1.1 * std::sqrt(static_cast<double>(m))) continue;
    report.warn("gaussian-sources",
                text(m, " of the ", negentropies.size(),
                     " sources cannot be told from Gaussian"
                     " noise in ",
                     static_cast<Index>(rows),
                     " rows. ICA cannot separate those from one another: any"
                     " rotation of them fits as well. They have the smallest negentropy."));
    return;
  }
}

}  // namespace

template <class T>
Fitted<Ica> fitIca(Rows<T> x, const IcaOptions& options, const Observer<Ica>& observer) {
  requireCompatible(options);
  requireTall(x.rows(), x.cols(), "ICA");
  requireFeatures(options.initialLoadings, x.cols());
  const Index rows = x.rows();
  const Moments moments = momentsOf<T>(x);
  const Whitening whitening(moments);
  if (options.initialLoadings && options.initialLoadings->cols() > whitening.rank()) {
    throw Error("rank", text("initialLoadings has ", options.initialLoadings->cols(),
                             " columns, but the data has rank ", whitening.rank(),
                             ". Leave it out to start afresh."));
  }
  Report report;
  const Index k = whitening.componentCount(
      options.initialLoadings ? options.initialLoadings->cols() : options.nComponents, report);
  const Matrix whiten = whitening.whiten.topRows(k);
  const auto modelAt = [&](const Matrix& w) {
    const Matrix unit = w.rowwise().normalized();
    return Ica{moments.mean,
               product<double>(whitening.unwhiten.topRows(k).transpose(), invert(unit).matrix),
               product<double>(unit, whiten)};
  };

  const WhiteSamples<T> samples(std::move(x), moments.mean, whiten);
  const Matrix start = startingPoint(whiten, options);
  const double tolerance = toleranceFor<T>(rows, k, options.tolerance);
  Pace pace({options.maxIterations, tolerance});
  Stages stages(options, start, [&](const Matrix& w, double objective, double error) {
    const double fraction = pace.fractionAfter(error);
    recordIteration(report, observer, objective, fraction, [&] { return modelAt(w); });
  });
  if (!options.deflation) runCheapStages(stages, samples, rows, options, tolerance);
  Matrix w;
  Sweep sweep;
  Vector negentropies;
  for (int attempt = 0;; ++attempt) {
    stages.run(samples.sweeper(), tolerance, options.maxIterations);
    w = stages.solution().w.rowwise().normalized();
    const bool sweepHolds = options.contrast == Contrast::kLogcosh && !options.deflation &&
                            options.algorithm != IcaAlgorithm::kInfomax;
    sweep = sweepHolds ? stages.solution().sweep : samples.sweep(w, Contrast::kLogcosh, false);
    negentropies = sweep.value.unaryExpr(&negentropy);
    if (!stages.solution().converged || attempt == kMostRestarts) break;
    const auto turned = turnOutOfFalseOptimum(samples.sweeper(), w, negentropies, moments.count);
    if (!turned) break;
    stages.moveTo(*turned);
  }
  report.finish(stages.solution().converged ? Termination::kTolerance : Termination::kMaxIterations,
                "ICA");
  warnOfGaussianSources(report, negentropies,
                        independentSamples(samples, w, negentropies, moments.count), moments.count);

  const Ica model = modelAt(w);
  const Arrangement arrangement =
      options.initialLoadings
          ? matchInitial(w, start)
          : Arrangement::byVariance(moments.columns().standardizer().asDiagonal() * model.loadings);
  return {{model.mean, arrangement.columns(model.loadings), arrangement.rows(model.unmixing),
           Vector(arrangement.values(sweep.fourth).array() - 3), arrangement.values(negentropies)},
          report};
}

template Fitted<Ica> fitIca(Rows<float>, const IcaOptions&, const Observer<Ica>&);
template Fitted<Ica> fitIca(Rows<double>, const IcaOptions&, const Observer<Ica>&);

}  // namespace lf

#include "ica/ica.h"

#include <algorithm>

#include "ica/gaussianity.h"
#include "ica/glitches.h"
#include "ica/white_fit.h"
#include "linalg/products.h"

namespace lf {
namespace {

void requireCompatible(const IcaOptions& options) {
  const bool infomax = options.algorithm == IcaAlgorithm::kInfomax;
  if (options.deflation && (infomax || options.algorithm == IcaAlgorithm::kPicard)) {
    refuse("option", R"(deflation is a form of FastICA. Use it with algorithm "fastica".)");
  }
  if (infomax && options.contrast.value_or(Contrast::kLogcosh) != Contrast::kLogcosh) {
    refuse("option", R"(The algorithm "infomax" is defined for the contrast "logcosh" only.)");
  }
}

/// The data in either precision.
struct DataSource {
  Index rows;
  std::function<WhiteData(const Indices& leftOut)> whitenWithout;
  std::function<Matrix(const Indices&)> rowsAt;
};

Fitted<Ica> warnedOfGlitches(Fitted<Ica> fitted, const Indices& rows) {
  if (rows.empty()) return fitted;
  fitted.report.warn(
      "glitches",
      text("The fit leaves out ", rows.size(), rows.size() > 1 ? " rows" : " row",
           " that no source explains, far from all the others. The first is row ", rows[0], "."));
  return fitted;
}

/// The data without its wild rows, which go into `wild`. The wildest can hide others.
WhiteData whitenTameRows(const DataSource& source, Indices& wild) {
  constexpr int kMostRounds = 3;
  for (int round = 0;; ++round) {
    WhiteData data = source.whitenWithout(wild);
    if (!data.samples || round == kMostRounds) return data;
    const Indices found = wildSamples(*data.samples, data.whiten.rows());
    if (found.empty()) return data;
    const Indices kept = allBut(wild, source.rows);
    for (const Index sample : found) wild.push_back(kept[sample]);
    std::ranges::sort(wild);
  }
}

// Wild rows are let in if they cost no source that the other rows show. Those that repeat along one
// direction may also take the place of a Gaussian source.
Fitted<Ica> fitAroundGlitches(const DataSource& source, WhiteData tameData, const Indices& wild,
                              const IcaOptions& options, const Observer<Ica>& observer) {
  int iterations = 0;
  const Observer<Ica> counting = [&](Progress progress, const std::function<Ica()>& snapshot) {
    progress.iteration = ++iterations;
    if (observer) observer(progress, snapshot);
  };
  const WhiteFit tame = fitWhite(tameData, options, duringStage(counting, 0, 0.5));
  tameData.samples.reset();
  const auto fitWithout = [&](const Indices& rows, double from, double to) {
    const WhiteData data = source.whitenWithout(rows);
    // In floats, a glitch can drown the other directions.
    if (data.whiten.rows() < tameData.whiten.rows()) return std::optional<Fitted<Ica>>();
    return std::optional(fitWhite(data, options, duringStage(counting, from, to)).fitted);
  };
  const auto lostIn = [&](const Fitted<Ica>& fit, double slack) {
    return lostSources(fit.model, tame.fitted.model, tame.gaussian, tameData.moments.covariance,
                       tameData.moments.count, slack);
  };
  // A source whose tallest spikes were set aside has lesser ones left. It is told best with them
  // all, and the other sources then give up a little to keep them out.
  const auto completesSpikySource = [&](const Fitted<Ica>& fit) {
    constexpr double kSpiky = 8;
    const Vector& kurtosis = *tame.fitted.model.kurtosis;
    const Indices lost = lostIn(fit, kurtosis.maxCoeff() > kSpiky ? 0.03 : 0);
    return lost.empty() || (lost.size() == 1 && kurtosis[lost[0]] > kSpiky);
  };

  auto fit = fitWithout({}, 0.5, 0.9);
  if (fit && lostIn(*fit, 0).empty()) return std::move(*fit);
  const Matrix offsets = source.rowsAt(wild).rowwise() - tameData.moments.mean.transpose();
  Indices lone = loneRows(rowProducts<double>(offsets, tameData.whitening.whiten));
  for (Index& row : lone) row = wild[row];
  if (lone.size() < wild.size()) {
    if (!lone.empty()) fit = fitWithout(lone, 0.9, 1);
    if (fit && (!tame.gaussian.empty() || completesSpikySource(*fit))) {
      return warnedOfGlitches(std::move(*fit), lone);
    }
  }
  return warnedOfGlitches(tame.fitted, wild);
}

Fitted<Ica> fitSource(const DataSource& source, const IcaOptions& options,
                      const Observer<Ica>& observer) {
  Indices wild;
  WhiteData tame = whitenTameRows(source, wild);
  if (wild.empty()) return fitWhite(tame, options, observer).fitted;
  if (tame.whiten.rows() >= wantedCount(options).value_or(1)) {
    return fitAroundGlitches(source, std::move(tame), wild, options, observer);
  }
  // The wild rows hold sources that are asked for.
  tame.samples.reset();
  return fitWhite(source.whitenWithout({}), options, observer).fitted;
}

/// `leftOut` is in order.
template <class T>
Rows<T> withoutRows(Rows<T> x, const Indices& leftOut) {
  if (leftOut.empty()) return x;
  Index count = 0;
  for (const Index row : allBut(leftOut, x.rows())) x.row(count++) = x.row(row);
  x.conservativeResize(count, x.cols());
  return x;
}

}  // namespace

template <class T>
Fitted<Ica> fitIca(Rows<T> x, const std::function<Rows<T>()>& readAgain, const IcaOptions& options,
                   const Observer<Ica>& observer) {
  requireCompatible(options);
  requireTall(x.rows(), x.cols(), "ICA");
  requireFeatures(options.initialLoadings, x.cols());
  const auto whitenWithout = [&](const Indices& leftOut) {
    return WhiteData(withoutRows(x.size() > 0 ? std::exchange(x, {}) : readAgain(), leftOut),
                     wantedCount(options));
  };
  const auto rowsAt = [&](const Indices& rows) -> Matrix {
    return readAgain()(rows, Eigen::placeholders::all).template cast<double>();
  };
  return fitSource({x.rows(), whitenWithout, rowsAt}, options, observer);
}

template Fitted<Ica> fitIca(Rows<float>, const std::function<Rows<float>()>&, const IcaOptions&,
                            const Observer<Ica>&);
template Fitted<Ica> fitIca(Rows<double>, const std::function<Rows<double>()>&, const IcaOptions&,
                            const Observer<Ica>&);

}  // namespace lf

#include <numbers>

#include "autoencoders/adam.h"
#include "autoencoders/variational_start.h"
#include "linalg/conventions.h"
#include "linalg/simd.h"
#include "linalg/transpose.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

using Network = VariationalNetwork<float>;

auto matricesOf(Network& network) {
  return std::array{&network.encoder.hidden, &network.encoder.output, &network.decoder.hidden,
                    &network.decoder.output, &network.logNoise};
}

/// The decoder's mean slope under the prior, and in a last row its mean. A unit whose input is
/// N(c, s²) is on for a share Φ(c / s) of the time, and has the mean c Φ(c / s) + s φ(c / s).
Matrix linearized(const Perceptron<double>& decoder) {
  const Index k = decoder.inputs();
  Matrix affine = decoder.output.middleRows(0, k + 1);
  for (Index unit = 0; unit < decoder.units(); ++unit) {
    double variance = 1e-300;
    for (Index c = 0; c < k; ++c) variance += square(decoder.hidden(c, unit));
    const double t = decoder.hidden(k, unit) / std::sqrt(2 * variance);
    const double share = std::erfc(-t) / 2;
    const double lift = std::sqrt(variance / (2 * std::numbers::pi)) * std::exp(-t * t);
    for (Index c = 0; c <= k; ++c) {
      simd::addScaled(affine.row(c).data(), share * decoder.hidden(c, unit) + (c == k ? lift : 0),
                      decoder.output.row(k + 1 + unit).data(), affine.cols());
    }
  }
  return affine;
}

/// The network in the data's units, about the decoder's mean.
VariationalAutoencoder modelOf(const Network& network, const StandardRows& rows) {
  auto [encoder, decoder, logNoise] = network.cast<double>();
  const Index k = decoder.inputs();
  const Matrix affine = linearized(decoder);
  Matrix loadings(affine.cols(), k);
  Vector mean = rows.centre;
  for (Index j = 0; j < mean.size(); ++j) {
    const double unit = rows.unit * rows.scale[j];
    for (Index c = 0; c < k; ++c) loadings(j, c) = unit * affine(c, j);
    mean[j] += unit * affine(k, j);
    decoder.output(k, j) -= affine(k, j);
  }
  decoder.output *= rows.unit;
  encoder.changeInput(1 / rows.unit, affine.middleRows(k, 1));
  return {loadings, mean,   rows.scale, square(rows.unit * std::exp(logNoise(0, 0))),
          encoder,  decoder};
}

/// By the variance that each component explains in the scaled columns.
VariationalAutoencoder arranged(const VariationalAutoencoder& model) {
  const Index k = model.loadings.cols();
  Matrix scaled = model.loadings;
  for (Index j = 0; j < scaled.rows(); ++j) scaled.row(j) /= model.scale[j];
  const Arrangement arrangement = Arrangement::byVariance(scaled);
  VariationalAutoencoder result = model;
  result.loadings = arrangement.columns(model.loadings);
  for (Index c = 0; c < k; ++c) {
    const Index from = arrangement.order[c];
    const double sign = arrangement.signs[c];
    result.decoder.hidden.row(c) = sign * model.decoder.hidden.row(from);
    result.decoder.output.row(c) = sign * model.decoder.output.row(from);
    for (Index i = 0; i < model.encoder.output.rows(); ++i) {
      result.encoder.output(i, c) = sign * model.encoder.output(i, from);
      result.encoder.output(i, k + c) = model.encoder.output(i, k + from);
    }
  }
  return result;
}

/// Keeps the best of the networks that it is shown, by their loss on the same rows and draws.
class Judge {
 public:
  Judge(const View<float>& rows, const Network& start, Random& random)
      : rows_(rows),
        each_(std::clamp<Index>(512 / rows.rows(), 1, 8) * 2),
        draws_(random.normals(rows.rows() * each_, start.components()).cast<float>()),
        best_(start) {
    for (Index at = 1; at < draws_.rows(); at += 2) draws_.row(at) = -1.0F * draws_.row(at - 1);
    consider(start);
  }

  void consider(const Network& network) {
    const double total =
        sumOverBlocks(Blocks{rows_.rows(), 64}, 0.0, 1, [&](double& sum, Range range) {
          sum += network
                     .losses(rows_.middleRows(range.first, range.count),
                             draws_.middleRows(range.first * each_, range.count * each_))
                     .sum();
        });
    if (!(total < lowest_)) return;
    lowest_ = total;
    best_ = network;
  }

  [[nodiscard]] const Network& best() const { return best_; }
  [[nodiscard]] double bestLoss() const { return lowest_ / static_cast<double>(rows_.rows()); }

 private:
  View<float> rows_;
  Index each_;
  Rows<float> draws_;
  Network best_;
  double lowest_ = kInfinity;
};

/// A linear network cannot learn its rows by heart, so it holds none out.
Index heldOutCount(Index rows, const VariationalOptions& options) {
  const auto all = static_cast<double>(rows);
  const double usual = options.hiddenUnits == 0 ? 0 : std::min(0.1, 1000 / all);
  return std::min(static_cast<Index>(std::ceil(options.heldOut.value_or(usual) * all)), rows - 1);
}

Fitted<VariationalAutoencoder> fit(const StandardRows& standard, const VariationalOptions& options,
                                   Random& random,
                                   const Observer<VariationalAutoencoder>& observer) {
  const Index heldOut = heldOutCount(standard.values.rows(), options);
  const View<float> rows = standard.values.middleRows(0, standard.values.rows() - heldOut);
  Network network = startingNetwork(rows, options, random);
  const Schedule schedule(
      options.training, rows.rows(), 128,
      0.04 / std::sqrt(std::max<Index>({rows.cols(), options.hiddenUnits, 16})));
  Judge judge(heldOut > 0 ? standard.values.middleRows(rows.rows(), heldOut)
                          : standard.values.middleRows(0, std::min<Index>(rows.rows(), 16384)),
              network, random);
  std::vector<Adam> optimizers;
  for (const Rows<float>* weights : matricesOf(network)) optimizers.emplace_back(*weights);
  double logVolume = 0;
  for (const double side : standard.scale) logVolume += std::log(side * standard.unit);

  const auto learn = [&](const Rows<float>& batch, float rate) {
    Network gradient;
    const Rows<float> draws = random.normals(batch.rows(), network.components()).cast<float>();
    const double loss = network.losses(batch, draws, &gradient).mean();
    for (std::size_t i = 0; i < optimizers.size(); ++i)
      optimizers[i].step(*matricesOf(network)[i], *matricesOf(gradient)[i], rate);
    network.logNoise(0, 0) =
        std::max(network.logNoise(0, 0), static_cast<float>(std::log(kLeastNoise)));
    return loss;
  };
  const double startBound = -judge.bestLoss() - logVolume;
  // If the rows lie on a flat sheet, no steps can match the precision of PPCA's start.
  const bool startsExact = std::exp(network.logNoise(0, 0)) < 10 * kLeastNoise;
  Report report{.reason = "schedule"};
  train(rows, schedule, random, learn, [&](double loss, double fraction) {
    if (heldOut > 0 || fraction == 1) judge.consider(network);
    recordIteration(report, observer, -loss - logVolume, fraction,
                    [&] { return modelOf(network, standard); });
  });
  // A nat for each column is far more than chance, or the choice of the judge's rows, can explain.
  if (!startsExact && report.trace.back() < startBound - static_cast<double>(rows.cols())) {
    report.converged = false;
    report.warn("not-converged",
                text("Training ended far worse than it began, so the model is the best one met on "
                     "the way. Lower learningRate, which is ",
                     schedule.peakRate, "."));
  }
  return {arranged(modelOf(judge.best(), standard)), std::move(report)};
}

}  // namespace

template <class T>
Fitted<VariationalAutoencoder> fitVariationalAutoencoder(
    Rows<T> x, const VariationalOptions& options,
    const Observer<VariationalAutoencoder>& observer) {
  Random random(options.training.seed);
  const auto columns = static_cast<double>(x.cols());
  return fit(StandardRows::of(std::move(x), options.scale, columns, random), options, random,
             observer);
}

template Fitted<VariationalAutoencoder> fitVariationalAutoencoder(
    Rows<float>, const VariationalOptions&, const Observer<VariationalAutoencoder>&);
template Fitted<VariationalAutoencoder> fitVariationalAutoencoder(
    Rows<double>, const VariationalOptions&, const Observer<VariationalAutoencoder>&);

}  // namespace lf

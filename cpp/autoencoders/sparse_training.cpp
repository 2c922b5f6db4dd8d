#include <algorithm>

#include "autoencoders/adam.h"
#include "autoencoders/sparse_autoencoder.h"
#include "autoencoders/sparse_network.h"
#include "linalg/conventions.h"
#include "linalg/transpose.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

void normalize(float* row, Index d) {
  const float length = std::sqrt(simd::dot<float>(row, row, d));
  if (length > 0) Eigen::Map<Row<float>>(row, d) *= 1 / length;
}

/// Rows of the data, each its own detector. A little noise parts equal rows.
SparseNetwork startingNetwork(const Rows<float>& rows, const SparseAutoencoderOptions& options,
                              Random& random) {
  const Index d = rows.cols();
  const Index units = options.nComponents.value_or(4 * d);
  requireTrainable(2 * static_cast<double>(units) * static_cast<double>(d), "nComponents");
  const Index nonzeros =
      options.nonzeros.value_or(std::min(std::clamp<Index>(d / 10, 1, 32), units));
  if (nonzeros > units) {
    refuse("option", "nonzeros is ", nonzeros, ", and must be at most nComponents, which is ",
           units, ".");
  }
  Rows<float> atoms = random.normals(units, d).cast<float>();
  const auto weight = static_cast<float>(10 * std::sqrt(d));
  for (Index unit = 0; unit < units; ++unit) {
    if (unit < rows.rows())
      simd::addScaled(atoms.row(unit).data(), weight, rows.row(unit).data(), d);
    normalize(atoms.row(unit).data(), d);
  }
  // The k chosen units overlap, so each claims less than its projection.
  const auto share = static_cast<float>(d) / static_cast<float>(d + 6 * nonzeros);
  return {share * atoms,
          Rows<float>::Zero(1, units),
          atoms,
          Rows<float>::Zero(1, d),
          {nonzeros, options.nonnegative}};
}

class Trainer {
 public:
  Trainer(const StandardRows& rows, const SparseAutoencoderOptions& options, Random& random)
      : rows_(&rows),
        network_(startingNetwork(rows.values, options, random)),
        schedule_(options.training, rows.values.rows(), 256,
                  0.07 / std::sqrt(std::max<Index>(rows.values.cols(), 25))),
        energies_(Vector::Zero(units())) {}

  Fitted<SparseAutoencoder> fit(Random& random, const Observer<SparseAutoencoder>& observer) {
    Report report{.reason = "schedule"};
    train(
        rows_->values, schedule_, random,
        [this](const Rows<float>& batch, float rate) { return learn(batch, rate); },
        [&](double loss, double fraction) {
          recordIteration(report, observer, loss * square(rows_->unit), fraction,
                          [this] { return snapshot(); });
        });
    return {arranged(snapshot()), std::move(report)};
  }

 private:
  [[nodiscard]] Index units() const { return network_.decoder.rows(); }

  double learn(const Rows<float>& batch, float rate) {
    const SparsePass pass(network_, batch);
    // A unit's gradient is used while it is still in the cache.
    forEachBlock(Blocks::ofRows(units(), batch.cols()), [&](Range range) {
      Row<float> gradient;
      for (Index unit = range.first; unit < range.end(); ++unit) {
        float* atom = network_.decoder.row(unit).data();
        pass.encoderGradient(unit, gradient);
        encoderAdam_.stepRow(network_.encoder, unit, gradient.data(), rate);
        pass.decoderGradient(unit, atom, gradient);
        decoderAdam_.stepRow(network_.decoder, unit, gradient.data(), rate);
        normalize(atom, batch.cols());
        pass.codesByUnit.forEachInRow(unit, [&](Index row, double h) {
          energies_[unit] += h * h;
          blames_[unit] += h * h * pass.losses[row];
        });
      }
    });
    encoderBiasAdam_.step(network_.encoderBias, pass.encoderBiasGradient(), rate);
    decoderBiasAdam_.step(network_.decoderBias, pass.decoderBiasGradient(), rate);
    ++steps_;
    // The last units to be revived still have time to learn.
    const bool hasTime =
        schedule_.steps - steps_ > std::max(schedule_.steps / 4, 2 * stepsPerReview());
    if (hasTime && steps_ % stepsPerReview() == 0) reviveIdleUnits(pass);
    return pass.losses.mean();
  }

  /// Long enough for an average unit to fire 200 times, and for a revived one to prove itself.
  [[nodiscard]] Index stepsPerReview() const {
    return std::max<Index>(100, units() / network_.rule.nonzeros * 200 / schedule_.batchSize);
  }

  /// A unit that has done next to nothing takes half the work of one whose rows are served badly,
  /// which often stands between two features.
  void reviveIdleUnits(const SparsePass& pass) {
    constexpr double kIdleShare = 0.01;
    const Indices busiest = descendingOrder(energies_);
    const double least = kIdleShare * energies_[busiest[units() / 4]];
    auto idle = busiest.rbegin();
    for (const Index parent : descendingOrder(blames_)) {
      if (idle == busiest.rend() || energies_[*idle] > least) break;
      if (energies_[parent] > least && split(parent, *idle, pass)) ++idle;
    }
    energies_.setZero();
    blames_.setZero();
  }

  /// The child's atom is what the parent's should have been in its worst row of this batch, if it
  /// has one. Both detectors weaken, as they will fire together, and lean apart.
  bool split(Index parent, Index child, const SparsePass& pass) {
    constexpr float kKeptShare = 0.6F;
    Index worst = 0;
    float code = 0;
    pass.codesByUnit.forEachInRow(parent, [&](Index row, float h) {
      if (h * h * pass.losses[row] <= code * code * pass.losses[worst]) return;
      worst = row;
      code = h;
    });
    if (std::abs(code) < 1e-6F) return false;
    auto& [encoder, encoderBias, decoder, decoderBias, rule] = network_;
    const Index d = decoder.cols();
    for (Index j = 0; j < d; ++j)
      decoder(child, j) = decoder(parent, j) - pass.residuals(worst, j) / code;
    normalize(decoder.row(child).data(), d);
    for (Index j = 0; j < d; ++j) {
      const float lean = (decoder(child, j) - decoder(parent, j)) / 2;
      encoder(child, j) = kKeptShare * encoder(parent, j) + lean;
      encoder(parent, j) = kKeptShare * encoder(parent, j) - lean;
    }
    encoderBias(0, child) = encoderBias(0, parent) *= kKeptShare;
    encoderAdam_.copyEntries(parent * d, child * d, d);
    decoderAdam_.copyEntries(parent * d, child * d, d);
    encoderBiasAdam_.copyEntries(parent, child, 1);
    return true;
  }

  /// In the data's units, with the encoder's input taken from the decoder's own offset.
  [[nodiscard]] SparseAutoencoder snapshot() const {
    SparseAutoencoder model{network_.decoder.cast<double>(), rows_->centre,
                            network_.encoder.cast<double>(), Vector(units()), network_.rule};
    const Matrix offset = network_.decoderBias.cast<double>();
    const Index d = offset.size();
    simd::addScaled(model.mean.data(), rows_->unit, offset.data(), d);
    for (Index unit = 0; unit < units(); ++unit) {
      const auto shift = simd::dot<double>(model.encoder.row(unit).data(), offset.data(), d);
      model.encoderBias[unit] = rows_->unit * (network_.encoderBias(0, unit) + shift);
      model.loadings.row(unit).normalize();
    }
    model.loadings = transposed<double>(model.loadings);
    return model;
  }

  /// By the energy of their codes, since the last review.
  [[nodiscard]] SparseAutoencoder arranged(const SparseAutoencoder& model) const {
    Arrangement arrangement = Arrangement::of(model.loadings, energies_);
    if (model.rule.nonnegative) arrangement.signs.setOnes();
    return {arrangement.columns(model.loadings), model.mean, arrangement.rows(model.encoder),
            arrangement.values(model.encoderBias).cwiseProduct(arrangement.signs), model.rule};
  }

  const StandardRows* rows_;
  SparseNetwork network_;
  Schedule schedule_;
  Vector energies_;            // Σ h² of each unit, since the last review.
  Vector blames_ = energies_;  // The same, weighted by the rows' losses.
  Adam encoderAdam_{network_.encoder};
  Adam encoderBiasAdam_{network_.encoderBias};
  Adam decoderAdam_{network_.decoder};
  Adam decoderBiasAdam_{network_.decoderBias};
  Index steps_ = 0;
};

}  // namespace

template <class T>
Fitted<SparseAutoencoder> fitSparseAutoencoder(Rows<T> x, const SparseAutoencoderOptions& options,
                                               const Observer<SparseAutoencoder>& observer) {
  Random random(options.training.seed);
  const auto rows = StandardRows::of(std::move(x), false, 1, random);
  return Trainer(rows, options, random).fit(random, observer);
}

template Fitted<SparseAutoencoder> fitSparseAutoencoder(Rows<float>,
                                                        const SparseAutoencoderOptions&,
                                                        const Observer<SparseAutoencoder>&);
template Fitted<SparseAutoencoder> fitSparseAutoencoder(Rows<double>,
                                                        const SparseAutoencoderOptions&,
                                                        const Observer<SparseAutoencoder>&);

}  // namespace lf

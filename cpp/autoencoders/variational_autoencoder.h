// A variational autoencoder:  h ~ N(0, I),  x = b + scale · (decoder(h) + N(0, σ² I)).
#pragma once

#include "autoencoders/perceptron.h"
#include "autoencoders/training.h"

namespace lf {

struct VariationalAutoencoder {
  Matrix loadings;  ///< W, d × k: under the prior, W h + b is the best linear guess at x.
  Vector mean;
  Vector scale;
  double noiseVariance = 1;
  Perceptron<double>
      encoder;  ///< From (x − b) / scale to the posterior's means and log deviations.
  Perceptron<double> decoder;

  enum class Moment : std::uint8_t { kMean, kDeviation };

  /// Of each row's posterior. These calls refuse missing and infinite entries.
  template <class T>
  [[nodiscard]] Rows<T> encode(const View<T>& x, Moment moment) const;

  template <class T>
  [[nodiscard]] Rows<T> decode(const View<T>& h) const;

  /// Each row's evidence lower bound, which is exact if there are no hidden units.
  template <class T>
  [[nodiscard]] Vector bounds(const View<T>& x) const;

  [[nodiscard]] Matrix sample(Index count, Seed seed) const;
};

enum class VariationalStart : std::uint8_t {
  kPpca,  ///< The direct paths are PPCA's, and the hidden units are silent.
  kRandom,
};

struct VariationalOptions {
  std::optional<Index> nComponents;  ///< Two, if not given.
  Index hiddenUnits = 64;
  bool scale = false;
  VariationalStart start = VariationalStart::kPpca;
  std::optional<double> heldOut;  ///< The share of the rows that choose the best checkpoint.
  TrainingOptions training;
};

template <class T>
Fitted<VariationalAutoencoder> fitVariationalAutoencoder(
    Rows<T> x, const VariationalOptions& options, const Observer<VariationalAutoencoder>& observer);

}  // namespace lf

// Whitening within the rank turns the generalized eigenproblem Ċ w = Δ C w into a plain one.
#include "sfa/sfa.h"

#include "linalg/affine.h"
#include "linalg/conventions.h"
#include "linalg/products.h"
#include "linalg/removal.h"
#include "runtime/finite.h"
#include "sfa/sequence_moments.h"
#include "stats/rounding.h"
#include "stats/whitening.h"

namespace lf {
namespace {

bool isIdentity(const Expansion& expansion) { return expansion.degree == 1 && expansion.lags == 0; }

template <class T>
Expansion chooseExpansion(const View<T>& x, const SfaOptions& options) {
  Expansion expansion{options.degree, options.lags, Vector::Zero(x.cols()), Vector::Ones(x.cols())};
  requireDecomposable(static_cast<Index>(std::min(expansion.width(), 2e9)),
                      "SFA with this degree and these lags");
  return expansion;
}

/// Products of raw values far from zero would be nearly collinear, so degree 2 standardizes first.
/// That magnifies the rounding in the data by the factor that this returns.
template <class T>
double prepareInputs(const View<T>& x, Expansion& expansion) {
  const ColumnSummary columns = summarizeColumns<T>(x);
  if (expansion.degree == 1) return 1;
  const Vector factors = columns.standardizer();
  expansion.centre = columns.mean;
  expansion.scale = (factors.array() > 0).select(factors.cwiseInverse(), 1);
  return 1 + columns.mean.cwiseProduct(factors).cwiseAbs().maxCoeff();
}

template <class T>
SequenceMoments expandedMoments(const View<T>& x, Expansion& expansion, const SequenceRows& rows) {
  const bool identity = isIdentity(expansion);
  const double magnification = identity ? 1 : prepareInputs<T>(x, expansion);
  const auto features = [&](Range piece, const Centring<double>& centring) {
    if (identity) return centring.of<T>(x.middleRows(piece.first, piece.count));
    Matrix expanded = expansion.of<T>(x, piece);
    centring.apply<double>(expanded, expanded);
    return expanded;
  };
  SequenceMoments moments = sequenceMoments(rows, static_cast<Index>(expansion.width()), features);
  moments.rows.precision = magnification * kEpsilon<T>;
  if (identity) requireUsableSpreads<T>(moments.rows.columns(), x);
  return moments;
}

/// Inputs of rank r have r (r + 1) / 2 products, and any further direction is their rounding.
Whitening whitenExpanded(const Moments& moments, const Expansion& expansion, const Vector& steps) {
  const Index m = steps.size() * (expansion.lags + 1);
  const Vector scale = expansion.scale.replicate(expansion.lags + 1, 1);
  Whitening inputs({.count = moments.count,
                    .mean = scale.cwiseProduct(moments.mean.head(m)),
                    .covariance = scale.asDiagonal() * moments.covariance.topLeftCorner(m, m) *
                                  scale.asDiagonal(),
                    .precision = moments.precision,
                    .steps = steps.replicate(expansion.lags + 1, 1)});
  if (expansion.degree == 1) return inputs;
  return Whitening(moments, inputs.rank() * (inputs.rank() + 3) / 2);
}

}  // namespace

template <class T>
Rows<T> Sfa::transform(const View<T>& x, const Indices& sequenceLengths) const {
  const SequenceRows rows(sequenceLengths, x.rows(), expansion.lags);
  const AffineMap encoder = AffineMap::encoder(filters, mean);
  if (isIdentity(expansion)) return encoder.apply<T>(x);
  if (x.rows() > 0) {
    requireRows(static_cast<double>(x.rows()), expansion.lags + 1, "A model with these lags");
  }
  requireComplete<T>(x);
  Rows<T> features(rows.count(), filters.rows());
  forEachBlock(Blocks::ofRows(rows.count(), mean.size()), [&](Range range) {
    Matrix expanded =
        rows.gather(range, mean.size(), [&](Range piece) { return expansion.of<T>(x, piece); });
    expanded.rowwise() -= mean.transpose();
    features.middleRows(range.first, range.count) =
        product<double>(expanded, encoder.matrix).template cast<T>();
  });
  requireNoOverflow(allFinite<T>(features));
  return features;
}

// The features are white, so their loadings on the first expanded columns are that regression.
template <class T>
Rows<T> Sfa::remove(Rows<T> x, const Indices& sequenceLengths, const Indices& components) const {
  const Index d = x.cols();
  const Index count = std::ssize(components);
  Sfa chosen{expansion, mean, {}, Matrix::Zero(std::max<Index>(count, 1), mean.size())};
  Rows<T> patterns = Rows<T>::Zero(chosen.filters.rows(), d);
  for (Index c = 0; c < count; ++c) {
    chosen.filters.row(c) = filters.row(components[c]);
    for (Index j = 0; j < d; ++j)
      patterns(c, j) = static_cast<T>(-expansion.scale[j] * loadings(j, components[c]));
  }
  const Rows<T> features = chosen.transform<T>(x, sequenceLengths);
  if (expansion.lags > 0) {
    const SequenceRows rows(sequenceLengths, x.rows(), expansion.lags);
    const auto copy = [&](Range piece) -> Matrix {
      return x.middleRows(piece.first, piece.count).template cast<double>();
    };
    x = rows.gather({0, rows.count()}, d, copy).template cast<T>();
  }
  addPatterns<T>(x, features, patterns);
  return x;
}

template <class T>
Fitted<Sfa> fitSfa(const View<T>& x, const SfaOptions& options) {
  requireTall(x.rows(), x.cols(), "SFA");
  Expansion expansion = chooseExpansion<T>(x, options);
  const SequenceRows rows(options.sequenceLengths, x.rows(), options.lags);
  if (rows.steps() == 0 || static_cast<double>(rows.count()) < expansion.width()) {
    refuse("shape", "SFA needs a sequence of at least ", options.lags + 2,
           " rows, and as many usable rows as features. There are ", rows.count(), " rows for ",
           expansion.width(), " features.");
  }
  const auto [moments, steps] = expandedMoments<T>(x, expansion, rows);
  const Whitening whitening = whitenExpanded(moments, expansion, roundingSteps<T>(x));
  Report report;
  const Index k = whitening.componentCount(options.nComponents, report, isIdentity(expansion));

  const Matrix whitenedSteps =
      rowProducts<double>(product<double>(whitening.whiten, steps), whitening.whiten);
  const Eigenpairs slowest = symmetricEigen(-whitenedSteps, k);
  const Matrix loadings = product<double>(slowest.vectors, whitening.unwhiten).transpose();
  const Arrangement arrangement =
      Arrangement::of(moments.columns().standardizer().asDiagonal() * loadings, slowest.values);
  return {{std::move(expansion), moments.mean, arrangement.columns(loadings),
           arrangement.rows(product<double>(slowest.vectors, whitening.whiten)),
           (-slowest.values).cwiseMax(0)},
          report};
}

template Rows<float> Sfa::transform(const View<float>&, const Indices&) const;
template Rows<double> Sfa::transform(const View<double>&, const Indices&) const;
template Rows<float> Sfa::remove(Rows<float>, const Indices&, const Indices&) const;
template Rows<double> Sfa::remove(Rows<double>, const Indices&, const Indices&) const;
template Fitted<Sfa> fitSfa(const View<float>&, const SfaOptions&);
template Fitted<Sfa> fitSfa(const View<double>&, const SfaOptions&);

}  // namespace lf

// Whitening within the rank turns the generalized eigenproblem Ċ w = Δ C w into a plain one.
#include "sfa/sfa.h"

#include "numerics/affine.h"
#include "numerics/centring.h"
#include "numerics/conventions.h"
#include "numerics/finite.h"
#include "numerics/products.h"
#include "numerics/whitening.h"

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

template <class T>
Moments expandedMoments(const View<T>& x, Expansion& expansion, const SequenceRows& rows) {
  if (isIdentity(expansion)) return momentsOf<T>(x);
  const ColumnSummary columns = summarizeColumns<T>(x);
  double precision = kEpsilon<T>;
  if (expansion.degree == 2) {
    // Products of raw values far from zero would be nearly collinear. Standardizing magnifies the
    // rounding in the data, which the decision on rank must know of.
    const Vector factors = columns.standardizer();
    expansion.centre = columns.mean;
    expansion.scale = (factors.array() > 0).select(factors.cwiseInverse(), 1);
    precision *= 1 + columns.mean.cwiseProduct(factors).cwiseAbs().maxCoeff();
  }
  const auto width = static_cast<Index>(expansion.width());
  Moments moments = momentsOfMadeRows(rows.count(), width, [&](Range range) {
    return rows.gather(range, width, [&](Range piece) { return expansion.of<T>(x, piece); });
  });
  moments.precision = precision;
  return moments;
}

/// The mean of ẋ ẋᵀ, with no step from one sequence to the next.
template <class T>
Matrix stepMoments(const View<T>& x, const Expansion& expansion, const SequenceRows& steps) {
  const auto width = static_cast<Index>(expansion.width());
  const auto stepsInto = [&](Range piece) -> Matrix {
    if (isIdentity(expansion)) return stepsOf<T>(x.middleRows(piece.first - 1, piece.count + 1));
    return stepsOf<double>(expansion.of<T>(x, {piece.first - 1, piece.count + 1}));
  };
  return secondMomentOfMadeRows(steps.count(), width,
                                [&](Range range) { return steps.gather(range, width, stepsInto); });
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

template <class T>
Fitted<Sfa> fitSfa(const View<T>& x, const SfaOptions& options) {
  requireTall(x.rows(), x.cols(), "SFA");
  Expansion expansion = chooseExpansion<T>(x, options);
  const SequenceRows rows(options.sequenceLengths, x.rows(), options.lags);
  const SequenceRows steps(options.sequenceLengths, x.rows(), options.lags + 1);
  if (steps.count() == 0 || static_cast<double>(rows.count()) < expansion.width()) {
    throw Error("shape", text("SFA needs a sequence of at least ", options.lags + 2,
                              " rows, and as many usable rows as features. There are ",
                              rows.count(), " rows for ", expansion.width(), " features."));
  }
  const Moments moments = expandedMoments<T>(x, expansion, rows);
  const Whitening whitening(moments);
  Report report;
  const Index k = whitening.componentCount(options.nComponents, report, isIdentity(expansion));

  const Matrix whitenedSteps = rowProducts<double>(
      product<double>(whitening.whiten, stepMoments<T>(x, expansion, steps)), whitening.whiten);
  const Eigenpairs slowest = symmetricEigen(-whitenedSteps).leading(k);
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
template Fitted<Sfa> fitSfa(const View<float>&, const SfaOptions&);
template Fitted<Sfa> fitSfa(const View<double>&, const SfaOptions&);

}  // namespace lf

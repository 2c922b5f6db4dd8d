#include "stats/moments.h"

#include "linalg/centring.h"
#include "linalg/products.h"
#include "runtime/error.h"
#include "runtime/finite.h"
#include "stats/rounding.h"

namespace lf {
namespace {

template <class S>
Row<double> columnSums(const Rows<S>& z, const Row<S>& weights) {
  Row<S> sums = Row<S>::Zero(z.cols());
  addCombination<S>(sums.data(), weights.data(), z);
  return sums.template cast<double>();
}

/// `centredBlock` gives rows less `centre`.
template <class S>
Moments accumulate(Index rows, const Vector& centre, double decay,
                   const std::function<Rows<S>(Range)>& centredBlock) {
  const Index d = centre.size();
  requireDecomposable(d, "The covariance");
  const Blocks blocks{rows, std::is_same_v<S, float> ? 1024 : d < 16 ? 512 : 256};
  const auto addBlock = [&](CentredSums& sums, Range range) {
    Rows<S> z = centredBlock(range);
    Row<S> roots = Row<S>::Ones(range.count);
    for (Index i = 0; decay < 1 && i < range.count; ++i) {
      const auto age = static_cast<double>(rows - 1 - range.first - i);
      z.row(i) *= roots[i] = static_cast<S>(std::pow(decay, age / 2));
    }
    sums.weight += roots.squaredNorm();
    sums.first += columnSums(z, roots);
    if constexpr (std::is_same_v<S, double>) {
      addGram<double>(sums.second, z);
    } else {
      Rows<S> gram = Rows<S>::Zero(d, d);
      addGram<S>(gram, z);
      addInDouble<S>(sums.second, gram);
    }
  };
  CentredSums sums = sumOverBlocks(blocks, CentredSums(d), d * d, addBlock);
  return std::move(sums).momentsAbout(centre);
}

/// Forgetting shrinks a column that has stopped moving for ever, so at some point it is constant.
Moments withoutFadedColumns(Moments moments) {
  for (Index j = 0; j < moments.mean.size(); ++j) {
    if (!(moments.covariance(j, j) < kLeastVariance)) continue;
    moments.covariance.row(j).setZero();
    moments.covariance.col(j).setZero();
  }
  return moments;
}

}  // namespace

Matrix Moments::correlation() const {
  const Vector factors = columns().standardizer();
  return factors.asDiagonal() * covariance * factors.asDiagonal();
}

CentredSums& CentredSums::operator+=(const CentredSums& other) {
  weight += other.weight;
  first += other.first;
  second += other.second;
  return *this;
}

Moments CentredSums::momentsAbout(const Vector& centre) && {
  const Row<double> offset = first / weight;
  for (Index j = 0; j < second.rows(); ++j) {
    for (Index i = 0; i <= j; ++i) second(j, i) = second(j, i) / weight - offset[j] * offset[i];
    second(j, j) = std::max(second(j, j), 0.0);
  }
  mirrorLower(second);
  return {weight, centre + offset.transpose(), std::move(second)};
}

template <class T, class S>
Moments momentsOf(const View<T>& x, double decay) {
  // With forgetting, only the latest rows say where the mean is.
  const double remembered = std::min(static_cast<double>(x.rows()), std::ceil(1 / (1 - decay)));
  const Vector centre = sampledCentre<T>(x.bottomRows(static_cast<Index>(remembered)));
  const Centring<S> centring(centre, Vector::Ones(x.cols()));
  Moments moments = accumulate<S>(x.rows(), centre, decay, [&](Range range) {
    return centring.template of<T>(x.middleRows(range.first, range.count));
  });
  moments.precision = kEpsilon<T>;
  moments.steps = roundingSteps<T>(x);
  if (decay < 1 && moments.covariance.allFinite() &&
      moments.covariance.maxCoeff() <= kMostVariance) {
    return withoutFadedColumns(std::move(moments));
  }
  requireUsableSpreads<T>(moments.columns(), x);
  return moments;
}

Moments merge(const Moments& a, const Moments& b) {
  if (a.count == 0) return b;
  const double share = b.count / (a.count + b.count);
  const Vector step = b.mean - a.mean;
  const Vector spread = std::sqrt(share * (1 - share)) * step;
  Moments both{a.count + b.count, a.mean + share * step,
               (1 - share) * a.covariance + share * b.covariance,
               std::max(a.precision, b.precision)};
  if (a.steps.size() == b.steps.size()) both.steps = a.steps.cwiseMin(b.steps);
  addProduct<double>(both.covariance, spread, spread.transpose());
  requireNoOverflow(both.covariance.diagonal().maxCoeff() <= kMostVariance);
  return withoutFadedColumns(std::move(both));
}

template Moments momentsOf<float, float>(const View<float>&, double);
template Moments momentsOf<float, double>(const View<float>&, double);
template Moments momentsOf<double, double>(const View<double>&, double);

}  // namespace lf

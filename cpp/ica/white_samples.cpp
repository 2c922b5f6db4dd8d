#include "ica/white_samples.h"

#include "linalg/centring.h"
#include "linalg/products.h"

namespace lf {

Sweep& Sweep::operator+=(const Sweep& other) {
  value += other.value;
  slope += other.slope;
  fourth += other.fourth;
  cross += other.cross;
  curvature += other.curvature;
  return *this;
}

template <class T>
WhiteSamples<T>::WhiteSamples(Rows<T> x, const Vector& mean, const Matrix& whiten)
    : channels_(whiten.rows()), storage_(std::move(x)) {
  // Each column is brought to about unit size first, so that no weight leaves float's range.
  const Vector sizes = whiten.cwiseAbs().colwise().maxCoeff().transpose().cwiseMin(1e37);
  const Centring<T> centring(mean, sizes);
  const Rows<T> weights =
      (whiten * (sizes.array() > 0).select(sizes.cwiseInverse(), 0).asDiagonal())
          .template cast<T>();
  forEachBlock(blocks(), [&](Range range) {
    const Rows<T> centred =
        centring.template transposed<T>(storage_.middleRows(range.first, range.count));
    Eigen::Map<Rows<T>> z(storage_.row(range.first).data(), channels_, range.count);
    multiply<T>(z, weights, centred);
  });
}

template <class T>
template <class U>
WhiteSamples<T>::WhiteSamples(const WhiteSamples<U>& all, Index stride)
    : channels_(all.channels_), storage_(all.storage_.rows() / stride, all.channels_) {
  forEachBlock(blocks(), [&](Range range) {
    Eigen::Map<Rows<T>> z(storage_.row(range.first).data(), channels_, range.count);
    for (Index t = 0; t < range.count; ++t) {
      const Index sample = (range.first + t) * stride;
      const Range from = all.blocks()[sample / kLongestContrastRun];
      z.col(t) = all.block(from).col(sample - from.first).template cast<T>();
    }
  });
}

template <class T>
Sweep WhiteSamples<T>::sweep(const Matrix& w, Contrast contrast, bool withCurvature) const {
  const Index k = w.rows();
  const View<T> weights = w.cast<T>();
  const auto addBlock = [&](Sweep& sums, Range range) {
    const Index padded = roundUp(range.count, kContrastPadding);
    Rows<T> y(k, padded);
    const auto filled = [&](Rows<T>& buffer) { return buffer.leftCols(range.count); };
    multiply<T>(filled(y), weights, block(range));
    const Rows<T> squares = withCurvature ? Rows<T>(filled(y).cwiseAbs2()) : Rows<T>();
    Rows<T> slopes(withCurvature ? k : 1, padded);
    for (Index i = 0; i < k; ++i) {
      const ContrastSums row = applyContrast(contrast, y.row(i).data(),
                                             slopes.row(withCurvature ? i : 0).data(), range.count);
      sums.value[i] += row.value;
      sums.slope[i] += row.slope;
      sums.fourth[i] += row.fourth;
    }
    addInDouble<T>(sums.cross, rowProducts<T>(filled(y), block(range)));
    if (withCurvature) addInDouble<T>(sums.curvature, rowProducts<T>(filled(slopes), squares));
  };
  const Index side = withCurvature ? k : 0;
  const Sweep zero{Vector::Zero(k), Vector::Zero(k), Vector::Zero(k), Matrix::Zero(k, channels_),
                   Matrix::Zero(side, side)};
  const Sweep sums = sumOverBlocks(blocks(), zero, 2 * k * channels_, addBlock);
  const auto n = static_cast<double>(storage_.rows());
  return {sums.value / n, sums.slope / n, sums.fourth / n, sums.cross / n, sums.curvature / n};
}

template <class T>
Vector WhiteSamples<T>::autocorrelation(const Matrix& w) const {
  Vector steps = Vector::Zero(w.rows());
  double count = 0;
  for (Index i = 0; i < blocks().count(); i += blocks().count() / 32 + 1) {
    const Rows<T> y = product<T>(w.cast<T>(), block(blocks()[i]));
    for (Index k = 0; k < y.rows(); ++k)
      steps[k] += (y.row(k).tail(y.cols() - 1) - y.row(k).head(y.cols() - 1)).squaredNorm();
    count += static_cast<double>(y.cols() - 1);
  }
  return 1 - steps.array() / (2 * count);  // At unit variance, E[step²] = 2 (1 − r).
}

template class WhiteSamples<float>;
template class WhiteSamples<double>;
template WhiteSamples<float>::WhiteSamples(const WhiteSamples<float>&, Index);
template WhiteSamples<float>::WhiteSamples(const WhiteSamples<double>&, Index);

}  // namespace lf

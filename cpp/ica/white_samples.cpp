#include "ica/white_samples.h"

#include "ica/entropy.h"
#include "linalg/centring.h"
#include "linalg/products.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

/// The samples lie in blocks of channels × time, so that vectors run along time and are full
/// however few the channels are.
template <class T>
class SampleBlocks final : public WhiteSamples {
 public:
  SampleBlocks(Rows<T> storage, Index channels)
      : channels_(channels), storage_(std::move(storage)) {}

  /// Sets each block by make(block, range), which may first read the rows that it overwrites.
  template <class Make>
  void fill(const Make& make) {
    forEachBlock(blocks(), [&](Range range) {
      make(Eigen::Map<Rows<T>>(storage_.row(range.first).data(), channels_, range.count), range);
    });
  }

  [[nodiscard]] const Rows<T>& storage() const { return storage_; }
  [[nodiscard]] Index count() const override { return storage_.rows(); }
  [[nodiscard]] double precision() const override { return kEpsilon<T>; }

  [[nodiscard]] std::unique_ptr<WhiteSamples> thinned(Index stride) const override {
    auto some =
        std::make_unique<SampleBlocks<float>>(Rows<float>(count() / stride, channels_), channels_);
    some->fill([&](const Span<float>& z, Range range) { gather(z, range.first, stride); });
    return some;
  }

  [[nodiscard]] Sweep sweep(const Matrix& w, Contrast contrast, bool withCurvature) const override {
    return sweepWith(w, withCurvature, [&](Index, T* y, T* slopes, Index length) {
      return applyContrast(contrast, y, slopes, length);
    });
  }

  [[nodiscard]] Vector negentropies(const Matrix& w) const override {
    Matrix tables;
    return learnShapes(w, EntropyEstimator(count()), tables).cwiseMax(0);
  }

  [[nodiscard]] Sweep sweepEntropy(const Matrix& w, bool withCurvature) const override {
    const EntropyEstimator estimator(count());
    Matrix tables;
    const Vector values = -learnShapes(w, estimator, tables);
    Sweep means = sweepWith(w, withCurvature, [&](Index i, T* y, T* slopes, Index length) {
      return ContrastSums{0, estimator.applyTable(&tables(i, 0), y, slopes, length), 0};
    });
    means.value = values;
    return means;
  }

  [[nodiscard]] Rows<float> outputs(const Matrix& w, Index most) const override {
    const Index stride = strideToKeep(most, count());
    const Rows<float> weights = w.cast<float>();
    Rows<float> y(w.rows(), count() / stride);
    forEachBlock({y.cols(), kLongestContrastRun}, [&](Range range) {
      Rows<float> z(channels_, range.count);
      gather(z, range.first, stride);
      multiply<float>(y.middleCols(range.first, range.count), weights, z);
    });
    return y;
  }

  [[nodiscard]] Smoothness smoothness(const Matrix& w) const override {
    const Rows<T>& weights = w.cast<T>();
    Eigen::ArrayXd power = Eigen::ArrayXd::Constant(w.rows(), 1e-100);
    Eigen::ArrayXd second = power;
    Eigen::ArrayXd fourth = power;
    double taken = 0;
    for (Index i = 0; i < blocks().count(); i += blocks().count() / 8 + 1) {
      const Rows<T> y = product<T>(weights, block(blocks()[i]));
      for (Index k = 0; k < y.rows(); ++k) {
        const Row<T> squares =
            (y.row(k).tail(y.cols() - 1) - y.row(k).head(y.cols() - 1)).cwiseAbs2();
        power[k] += y.row(k).squaredNorm();
        second[k] += squares.sum();
        fourth[k] += squares.squaredNorm();
      }
      taken += static_cast<double>(y.cols() - 1);
    }
    // E[step²] = 2 (1 − r) E[y²]
    return {1 - second / (2 * power), taken * fourth / second.square() - 3};
  }

  [[nodiscard]] Row<float> squaredRadii() const override {
    Row<float> radii(count());
    forEachBlock(blocks(), [&](Range range) {
      const auto z = block(range);
      Row<T> sums = z.row(0).cwiseAbs2();
      for (Index j = 1; j < channels_; ++j) sums += z.row(j).cwiseAbs2();
      radii.segment(range.first, range.count) = sums.template cast<float>();
    });
    return radii;
  }

 private:
  /// Replaces a run of one output by g(y), and writes g′(y).
  using Nonlinearity = std::function<ContrastSums(Index output, T* y, T* slopes, Index length)>;

  [[nodiscard]] Blocks blocks() const { return {count(), kLongestContrastRun}; }
  [[nodiscard]] Eigen::Map<const Rows<T>> block(Range range) const {
    return {storage_.row(range.first).data(), channels_, range.count};
  }

  /// Column t of z becomes sample (first + t) · stride.
  void gather(Span<float> z, Index first, Index stride) const {
    for (Index t = 0; t < z.cols(); ++t) {
      const Index sample = (first + t) * stride;
      const Range from = blocks()[sample / kLongestContrastRun];
      z.col(t) = block(from).col(sample - from.first).template cast<float>();
    }
  }

  /// Returns the outputs' negentropies, and gives `tables` a row for each one's G.
  Vector learnShapes(const Matrix& w, const EntropyEstimator& estimator, Matrix& tables) const {
    const Rows<T>& weights = w.cast<T>();
    tables = Matrix::Zero(w.rows(), estimator.size());
    const auto addBlock = [&](Matrix& sums, Range range) {
      const Rows<T> y = product<T>(weights, block(range));
      for (Index i = 0; i < y.rows(); ++i) estimator.addSamples(&sums(i, 0), &y(i, 0), y.cols());
    };
    const Matrix histograms = sumOverBlocks(blocks(), tables, tables.size(), addBlock);
    Vector result(w.rows());
    for (Index i = 0; i < w.rows(); ++i)
      result[i] = estimator.negentropy(&histograms(i, 0), &tables(i, 0));
    return result;
  }

  [[nodiscard]] Sweep sweepWith(const Matrix& w, bool withCurvature,
                                const Nonlinearity& apply) const {
    const Index k = w.rows();
    const Rows<T>& weights = w.cast<T>();
    const auto addBlock = [&](Sweep& sums, Range range) {
      const Index padded = roundUp(range.count, kContrastPadding);
      Rows<T> y(k, padded);
      const auto filled = [&](Rows<T>& buffer) { return buffer.leftCols(range.count); };
      multiply<T>(filled(y), weights, block(range));
      const Rows<T> squares = withCurvature ? Rows<T>(filled(y).cwiseAbs2()) : Rows<T>();
      Rows<T> slopes(withCurvature ? k : 1, padded);
      for (Index i = 0; i < k; ++i) {
        const ContrastSums row = apply(i, &y(i, 0), &slopes(withCurvature ? i : 0, 0), range.count);
        sums.value[i] += row.value;
        sums.slope[i] += row.slope;
        sums.fourth[i] += row.fourth;
      }
      addInDouble<T>(sums.cross, rowProducts<T>(filled(y), block(range)));
      if (withCurvature) addInDouble<T>(sums.curvature, rowProducts<T>(filled(slopes), squares));
    };
    const Sweep sums = sumOverBlocks(blocks(), Sweep::zero(k, channels_, withCurvature),
                                     2 * k * channels_, addBlock);
    const auto n = static_cast<double>(count());
    return {sums.value / n, sums.slope / n, sums.fourth / n, sums.cross / n, sums.curvature / n};
  }

  Index channels_;
  Rows<T> storage_;
};

}  // namespace

Sweep Sweep::zero(Index sources, Index channels, bool withCurvature) {
  const Index side = withCurvature ? sources : 0;
  const Vector none = Vector::Zero(sources);
  return {none, none, none, Matrix::Zero(sources, channels), Matrix::Zero(side, side)};
}

Sweep& Sweep::operator+=(const Sweep& other) {
  value += other.value;
  slope += other.slope;
  fourth += other.fourth;
  cross += other.cross;
  curvature += other.curvature;
  return *this;
}

template <class T>
std::unique_ptr<WhiteSamples> WhiteSamples::of(Rows<T> x, const Vector& mean,
                                               const Matrix& whiten) {
  // Each column is brought to about unit size first, so that no weight leaves float's range.
  const Vector sizes = whiten.cwiseAbs().colwise().maxCoeff().transpose().cwiseMin(1e37);
  const Centring<T> centring(mean, sizes);
  const Rows<T> weights =
      (whiten * (sizes.array() > 0).select(sizes.cwiseInverse(), 0).asDiagonal())
          .template cast<T>();
  auto samples = std::make_unique<SampleBlocks<T>>(std::move(x), whiten.rows());
  samples->fill([&](const Span<T>& z, Range range) {
    const auto rows = samples->storage().middleRows(range.first, range.count);
    multiply<T>(z, weights, centring.template transposed<T>(rows));
  });
  return samples;
}

template std::unique_ptr<WhiteSamples> WhiteSamples::of(Rows<float>, const Vector&, const Matrix&);
template std::unique_ptr<WhiteSamples> WhiteSamples::of(Rows<double>, const Vector&, const Matrix&);

}  // namespace lf

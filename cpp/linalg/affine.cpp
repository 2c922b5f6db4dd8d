#include "linalg/affine.h"

#include <atomic>

#include "linalg/centring.h"
#include "linalg/products.h"
#include "runtime/finite.h"
#include "runtime/parallel.h"

namespace lf {

template <class T>
Rows<T> AffineMap::apply(const View<T>& x) const {
  const Centring<T> centring(before, Vector::Ones(before.size()));
  const Index d = matrix.rows();
  // The offset is the weight of one more input, which is always 1.
  Rows<T> weights(d + 1, matrix.cols());
  weights << matrix.cast<T>(), after.transpose().cast<T>();
  // Vectors run along whichever of the input and the output is long enough to fill them.
  const bool alongInput = d >= 32 && matrix.cols() < 16;
  if (alongInput) weights = Rows<T>(weights.transpose());

  Rows<T> y(x.rows(), matrix.cols());
  std::atomic<bool> finite = true;
  forEachBlock(Blocks::ofRows(x.rows(), std::max(d, y.cols())), [&](Range range) {
    Rows<T> centred(range.count, d + 1);
    centring.template apply<T>(centred.leftCols(d), x.middleRows(range.first, range.count));
    centred.col(d).setOnes();
    auto block = y.middleRows(range.first, range.count);
    if (alongInput) {
      addRowProducts<T>(block.setZero(), centred, weights);
    } else {
      multiply<T>(block, centred, weights);
    }
    if (!allFinite<T>(block)) finite = false;
  });
  requireFiniteResult<T>(finite, x);
  return y;
}

template Rows<float> AffineMap::apply(const View<float>&) const;
template Rows<double> AffineMap::apply(const View<double>&) const;

}  // namespace lf

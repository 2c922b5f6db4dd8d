#include "numerics/affine.h"

#include "numerics/centring.h"
#include "numerics/finite.h"
#include "numerics/parallel.h"
#include "numerics/products.h"

namespace lf {

template <class T>
Rows<T> AffineMap::apply(const View<T>& x) const {
  const Centring<T> centring(before, Vector::Ones(before.size()));
  const Row<T> offset = after.transpose().cast<T>();
  // Vectors run along whichever of the input and the output is long enough to fill them.
  const bool alongInput = matrix.rows() >= 32 && matrix.cols() < 16;
  const Rows<T> weights = alongInput ? Rows<T>(matrix.transpose().cast<T>()) : matrix.cast<T>();

  Rows<T> y(x.rows(), matrix.cols());
  forEachBlock(Blocks::ofRows(x.rows(), std::max(x.cols(), y.cols())), [&](Range range) {
    const Rows<T> centred = centring.template of<T>(x.middleRows(range.first, range.count));
    auto block = y.middleRows(range.first, range.count);
    block.rowwise() = offset;
    if (alongInput) {
      addRowProducts<T>(block, centred, weights);
    } else {
      addProduct<T>(block, centred, weights);
    }
  });
  requireFiniteResult<T>(allFinite<T>(y), x);
  return y;
}

template Rows<float> AffineMap::apply(const View<float>&) const;
template Rows<double> AffineMap::apply(const View<double>&) const;

}  // namespace lf

#include "linalg/removal.h"

#include "linalg/conventions.h"
#include "linalg/products.h"
#include "runtime/finite.h"
#include "runtime/parallel.h"

namespace lf {

template <class T>
void addPatterns(Rows<T>& x, const Rows<T>& scores, const Rows<T>& patterns) {
  forEachBlock(Blocks::ofRows(x.rows(), 4 * x.cols()), [&](Range range) {
    addProduct<T>(x.middleRows(range.first, range.count),
                  scores.middleRows(range.first, range.count), patterns);
  });
}

Removal::Removal(const AffineMap& encoder, const Matrix& patterns, const Indices& components) {
  const Index count = std::ssize(components);
  const Arrangement chosen{components, Vector::Ones(count)};
  encoder_ = {encoder.before, chosen.columns(encoder.matrix), chosen.values(encoder.after)};
  patterns_ = -chosen.rows(patterns);
}

template <class T>
Rows<T> Removal::apply(Rows<T> x) const {
  if (patterns_.rows() == 0) {
    requireComplete<T>(x);
  } else {
    addPatterns<T>(x, encoder_.apply<T>(x), patterns_.cast<T>());
  }
  return x;
}

template void addPatterns(Rows<float>&, const Rows<float>&, const Rows<float>&);
template void addPatterns(Rows<double>&, const Rows<double>&, const Rows<double>&);
template Rows<float> Removal::apply(Rows<float>) const;
template Rows<double> Removal::apply(Rows<double>) const;

}  // namespace lf

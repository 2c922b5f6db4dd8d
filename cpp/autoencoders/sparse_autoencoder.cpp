#include "autoencoders/sparse_autoencoder.h"

#include "linalg/centring.h"
#include "linalg/transpose.h"
#include "runtime/finite.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

/// Calls use(centred rows, their codes) for one block after another.
template <class T>
void forEachCodedBlock(const SparseAutoencoder& model, const View<T>& x,
                       const std::function<void(Rows<T>&, const Codes<T>&)>& use) {
  requireComplete<T>(x);
  const Centring<T> centring(model.mean, Vector::Ones(x.cols()));
  const Rows<T> weights = model.encoder.cast<T>();
  const Rows<T> bias = model.encoderBias.transpose().cast<T>();
  requireNoOverflow(allFinite<T>(weights) && allFinite<T>(bias));
  for (const auto [first, count] : Blocks{x.rows(), 1024}) {
    Rows<T> centred = centring.template of<T>(x.middleRows(first, count));
    const Codes<T> codes = model.rule.encode<T>(centred, weights, bias);
    requireNoOverflow(allFinite<T>(centred) && allFinite<T>(Eigen::Map<const Row<T>>(
                                                   codes.values.data(), std::ssize(codes.values))));
    use(centred, codes);
  }
}

}  // namespace

template <class T>
Codes<T> SparseAutoencoder::encode(const View<T>& x) const {
  Codes<T> all;
  forEachCodedBlock<T>(*this, x, [&](Rows<T>&, const Codes<T>& codes) { all.append(codes); });
  return all;
}

template <class T>
double SparseAutoencoder::objective(const View<T>& x) const {
  requireRows(static_cast<double>(x.rows()), 1, "objective");
  const Rows<T> atoms = transposed<double>(loadings).cast<T>();
  double total = 0;
  forEachCodedBlock<T>(*this, x, [&](Rows<T>& rows, const Codes<T>& codes) {
    for (Index i = 0; i < rows.rows(); ++i) codes.addDecoded(rows.row(i).data(), i, atoms, -1);
    for (Index at = 0; at < rows.size(); ++at) total += square<double>(rows.data()[at]);
  });
  requireNoOverflow(std::isfinite(total));
  return total / 2 / static_cast<double>(x.rows());
}

template Codes<float> SparseAutoencoder::encode(const View<float>&) const;
template Codes<double> SparseAutoencoder::encode(const View<double>&) const;
template double SparseAutoencoder::objective(const View<float>&) const;
template double SparseAutoencoder::objective(const View<double>&) const;

}  // namespace lf

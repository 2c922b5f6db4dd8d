#include "autoencoders/variational_network.h"

#include <numbers>

#include "linalg/simd.h"

namespace lf {
namespace {

constexpr double kLargestLogDeviation = 3;

}  // namespace

double posteriorDeviation(double logDeviation) {
  return std::exp(std::min(logDeviation, kLargestLogDeviation));
}

template <class T>
Vector VariationalNetwork<T>::losses(const View<T>& x, const View<T>& draws,
                                     VariationalNetwork* gradient) const {
  const Index k = components();
  const Index d = x.cols();
  const Index each = draws.rows() / x.rows();
  const double logSigma = logNoise(0, 0);
  const auto encoded = encoder.forward(x);

  Vector result = Vector::Constant(
      x.rows(), static_cast<double>(d) * (logSigma + std::log(2 * std::numbers::pi) / 2));
  Rows<T> deviations(x.rows(), k);
  Rows<T> z(draws.rows(), k);
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index c = 0; c < k; ++c) {
      const T mean = encoded.y(i, c);
      const double logDeviation = std::min<double>(encoded.y(i, k + c), kLargestLogDeviation);
      const T s = deviations(i, c) = static_cast<T>(std::exp(logDeviation));
      result[i] += (square<double>(mean) + square<double>(s) - 1) / 2 - logDeviation;
      for (Index at = i * each; at < (i + 1) * each; ++at) z(at, c) = mean + s * draws(at, c);
    }
  }

  auto decoded = decoder.forward(z);
  Rows<T> errors = std::move(decoded.y);  // In units of σ.
  const auto precision = static_cast<T>(std::exp(-logSigma));
  double squaredError = 0;
  for (Index at = 0; at < errors.rows(); ++at) {
    errors.row(at) = (errors.row(at) - x.row(at / each)) * precision;
    const T* error = errors.row(at).data();
    const double own = simd::dot(error, error, d);
    result[at / each] += own / static_cast<double>(2 * each);
    squaredError += own;
  }
  if (!gradient) return result;

  gradient->logNoise.setConstant(1, 1,
                                 static_cast<T>(static_cast<double>(x.size()) - squaredError));
  errors *= precision;
  Rows<T> zSlopes;
  gradient->decoder = decoder.backward(decoded, errors, &zSlopes);
  Rows<T> slopes(x.rows(), 2 * k);
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index c = 0; c < k; ++c) {
      const T s = deviations(i, c);
      slopes(i, c) = zSlopes(i, c) + encoded.y(i, c);
      slopes(i, k + c) = (zSlopes(i, c) * draws(i, c) + s) * s - 1;
    }
  }
  gradient->encoder = encoder.backward(encoded, slopes);
  return result;
}

template struct VariationalNetwork<float>;
template struct VariationalNetwork<double>;

}  // namespace lf

#include "autoencoders/variational_start.h"

#include "linalg/products.h"
#include "linalg/simd.h"
#include "linalg/subspace.h"
#include "linalg/transpose.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

Rows<float> scaledNormals(Index rows, Index cols, double spread, Random& random) {
  Rows<float> values = random.normals(rows, cols).cast<float>();
  values *= static_cast<float>(spread);
  return values;
}

/// Hidden units whose hinges are spread through the data, and which nothing hears yet.
Perceptron<float> silentPerceptron(Index inputs, Index units, Index outputs, Random& random) {
  Rows<float> hidden = scaledNormals(inputs + 1, units, 1 / std::sqrt(inputs), random);
  hidden.row(inputs) *= static_cast<float>(std::sqrt(inputs / 2.0));
  return {hidden, Rows<float>::Zero(inputs + 1 + units, outputs)};
}

Eigenpairs principalPairs(const View<float>& rows, Index count) {
  const auto timesCovariance = [&](const Matrix& vectors) {
    const Rows<float> columns = transposed<float>(Rows<float>(vectors.cast<float>()));
    Matrix sum = Matrix::Zero(vectors.rows(), vectors.cols());
    for (const auto [first, size] : Blocks::ofRows(rows.rows(), rows.cols())) {
      const View<float> block = rows.middleRows(first, size);
      addInDouble<float>(sum,
                         product<float>(transposed<float>(product<float>(block, columns)), block));
    }
    sum /= static_cast<double>(rows.rows());
    return sum;
  };
  return roughEigenpairs(timesCovariance, rows.cols(), count, 8);
}

/// Tipping and Bishop's solution, with its exact posterior as the encoder.
void setToPpca(VariationalNetwork<float>& network, const View<float>& rows) {
  const Index d = rows.cols();
  const Index k = network.components();
  const auto [variances, axes] = principalPairs(rows, k);
  double total = 0;
  for (Index i = 0; i < rows.rows(); ++i)
    total += simd::dot(rows.row(i).data(), rows.row(i).data(), d);
  const double rest = total / static_cast<double>(rows.rows()) - variances.sum();
  const double noise = std::max(k < d ? rest / static_cast<double>(d - k) : variances[k - 1] / 2,
                                square(kLeastNoise));
  network.logNoise(0, 0) = static_cast<float>(std::log(noise) / 2);
  for (Index c = 0; c < k; ++c) {
    const double signal = std::max(variances[c] - noise, 0.01 * noise);
    for (Index j = 0; j < d; ++j) {
      const double loading = std::sqrt(signal) * axes(c, j);
      network.decoder.output(c, j) = static_cast<float>(loading);
      network.encoder.output(j, c) = static_cast<float>(loading / (signal + noise));
    }
    network.encoder.output(d, k + c) = static_cast<float>(std::log(noise / (signal + noise)) / 2);
  }
}

}  // namespace

VariationalNetwork<float> startingNetwork(const View<float>& rows,
                                          const VariationalOptions& options, Random& random) {
  const Index d = rows.cols();
  const Index k = options.nComponents.value_or(std::min<Index>(2, d));
  const Index units = options.hiddenUnits;
  if (k > d) {
    refuse("option", "nComponents is ", k, ", and must be at most the number of columns, which is ",
           d, ".");
  }
  const auto [wide, narrow] = std::pair<double, double>(d, k);
  requireTrainable(3 * wide * narrow + static_cast<double>(units) * (2 * wide + 3 * narrow + 2),
                   "hiddenUnits or nComponents");
  VariationalNetwork<float> network{silentPerceptron(d, units, 2 * k, random),
                                    silentPerceptron(k, units, d, random), Rows<float>::Zero(1, 1)};
  if (options.start == VariationalStart::kPpca) {
    setToPpca(network, rows);
    return network;
  }
  for (Rows<float>* weights : {&network.encoder.output, &network.decoder.output})
    *weights =
        scaledNormals(weights->rows(), weights->cols(), 0.1 / std::sqrt(weights->rows()), random);
  return network;
}

}  // namespace lf

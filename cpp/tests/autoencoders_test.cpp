#include "autoencoders/adam.h"
#include "autoencoders/sparse_network.h"
#include "autoencoders/variational_network.h"
#include "tests/support.h"

namespace lf::testing {
namespace {

/// Compares each entry of `gradient` with the central difference of `loss` in that weight.
template <class T, class Loss>
void expectGradient(Rows<T>& weights, const Rows<T>& gradient, const Loss& loss, T step,
                    double tolerance) {
  ASSERT_EQ(gradient.size(), weights.size());
  for (Index at = 0; at < weights.size(); ++at) {
    const Rows<T> before = weights;
    weights.data()[at] += step;
    const double above = loss();
    weights = before;
    weights.data()[at] -= step;
    const double below = loss();
    weights = before;
    EXPECT_NEAR(gradient.data()[at], (above - below) / (2 * step), tolerance) << "weight " << at;
  }
}

TEST(VariationalNetwork, HasTheGradientOfItsLoss) {
  constexpr Index kD = 7;
  constexpr Index kK = 3;
  for (const Index units : {0, 5}) {
    Random random(1);
    const auto weights = [&](Index rows, Index cols) -> Matrix {
      return 0.2 * random.normals(rows, cols);
    };
    VariationalNetwork<double> network{{weights(kD + 1, units), weights(kD + 1 + units, 2 * kK)},
                                       {weights(kK + 1, units), weights(kK + 1 + units, kD)},
                                       Matrix::Constant(1, 1, -0.4)};
    const Matrix x = random.normals(11, kD);
    const Matrix draws = random.normals(11, kK);
    VariationalNetwork<double> gradient;
    network.losses(x, draws, &gradient);
    const auto loss = [&] { return network.losses(x, draws).sum(); };
    expectGradient(network.encoder.hidden, gradient.encoder.hidden, loss, 1e-6, 1e-6);
    expectGradient(network.encoder.output, gradient.encoder.output, loss, 1e-6, 1e-6);
    expectGradient(network.decoder.hidden, gradient.decoder.hidden, loss, 1e-6, 1e-6);
    expectGradient(network.decoder.output, gradient.decoder.output, loss, 1e-6, 1e-6);
    expectGradient(network.logNoise, gradient.logNoise, loss, 1e-6, 1e-6);
  }
}

TEST(SparseNetwork, HasTheGradientOfItsLoss) {
  constexpr Index kD = 5;
  constexpr Index kUnits = 9;
  for (const bool nonnegative : {true, false}) {
    Random random(3);
    const auto weights = [&](Index rows, Index cols) -> Rows<float> {
      return (0.5 * random.normals(rows, cols)).cast<float>();
    };
    SparseNetwork network{weights(kUnits, kD),
                          weights(1, kUnits),
                          weights(kUnits, kD),
                          weights(1, kD),
                          {3, nonnegative}};
    network.decoder.rowwise().normalize();
    const Rows<float> x = weights(6, kD);
    const SparsePass pass(network, x);
    Rows<float> inEncoder(kUnits, kD);
    Rows<float> inDecoder(kUnits, kD);
    Row<float> row;
    for (Index unit = 0; unit < kUnits; ++unit) {
      pass.encoderGradient(unit, row);
      inEncoder.row(unit) = row;
      pass.decoderGradient(unit, network.decoder.row(unit).data(), row);
      inDecoder.row(unit) = row;
    }
    ASSERT_GT(inDecoder.norm(), 1);
    const auto loss = [&] {
      SparseNetwork onSphere = network;
      onSphere.decoder.rowwise().normalize();
      return SparsePass(onSphere, x).losses.sum();
    };
    expectGradient(network.encoder, inEncoder, loss, 1e-3F, 3e-3);
    expectGradient(network.encoderBias, pass.encoderBiasGradient(), loss, 1e-3F, 3e-3);
    expectGradient(network.decoder, inDecoder, loss, 1e-3F, 3e-3);
    expectGradient(network.decoderBias, pass.decoderBiasGradient(), loss, 1e-3F, 3e-3);
  }
}

TEST(Adam, MovesEachWeightByTheRateWhileItsGradientStaysTheSame) {
  const Rows<float> gradient = Random(1).normals(3, 5).cast<float>();
  Rows<float> weights = Rows<float>::Zero(3, 5);
  Adam adam(weights);
  for (int step = 1; step <= 10; ++step) adam.step(weights, gradient, Adam::corrected(0.01, step));
  EXPECT_LT(largestDifference(weights, -0.1F * gradient.cwiseSign()), 1e-5);
}

}  // namespace
}  // namespace lf::testing

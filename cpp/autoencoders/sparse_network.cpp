#include "autoencoders/sparse_network.h"

#include "linalg/transpose.h"
#include "runtime/parallel.h"

namespace lf {

SparsePass::SparsePass(const SparseNetwork& network, const Rows<float>& x)
    : residuals(x.rows(), x.cols()), losses(x.rows()), x_(&x) {
  const Index d = x.cols();
  Codes<float> codes = network.rule.encode<float>(x, network.encoder, network.encoderBias);
  std::vector<float> slopes(codes.values.size());
  forEachBlock(Blocks::ofRows(x.rows(), d), [&](Range range) {
    for (Index i = range.first; i < range.end(); ++i) {
      residuals.row(i) = network.decoderBias.row(0) - x.row(i);
      float* residual = residuals.row(i).data();
      codes.addDecoded(residual, i, network.decoder);
      losses[i] = simd::dot(residual, residual, d) / 2;
      for (auto at = codes.rowOffsets[i]; at < codes.rowOffsets[i + 1]; ++at)
        slopes[at] = simd::dot(residual, network.decoder.row(codes.indices[at]).data(), d);
    }
  });
  codesByUnit = transposedCompressed(codes, network.decoder.rows());
  codes.values.swap(slopes);
  slopesByUnit_ = transposedCompressed(codes, network.decoder.rows());
}

void SparsePass::encoderGradient(Index unit, Row<float>& gradient) const {
  gradient.setZero(residuals.cols());
  slopesByUnit_.addDecoded(gradient.data(), unit, *x_);
}

void SparsePass::decoderGradient(Index unit, const float* atom, Row<float>& gradient) const {
  const Index d = residuals.cols();
  gradient.setZero(d);
  codesByUnit.addDecoded(gradient.data(), unit, residuals);
  simd::addScaled(gradient.data(), -simd::dot<float>(gradient.data(), atom, d), atom, d);
}

Rows<float> SparsePass::encoderBiasGradient() const {
  Rows<float> gradient = Rows<float>::Zero(1, slopesByUnit_.rows());
  for (Index unit = 0; unit < gradient.size(); ++unit)
    slopesByUnit_.forEachInRow(unit, [&](Index, float slope) { gradient(0, unit) += slope; });
  return gradient;
}

Rows<float> SparsePass::decoderBiasGradient() const {
  Rows<float> gradient = Rows<float>::Zero(1, residuals.cols());
  for (Index i = 0; i < residuals.rows(); ++i)
    simd::addScaled(gradient.data(), 1.0F, residuals.row(i).data(), residuals.cols());
  return gradient;
}

}  // namespace lf

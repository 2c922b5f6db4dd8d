#include "autoencoders/sparse_network.h"

#include <array>

#include "linalg/transpose.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

/// y += one row of `weights` times `rows`. Four rows at a time share the loads and stores of y, and
/// wait for memory together.
void addWeightedRows(float* y, const Codes<float>& weights, Index row, const Rows<float>& rows) {
  constexpr Index kTogether = 4;
  const Index d = rows.cols();
  const Index end = weights.rowOffsets[row + 1];
  for (Index first = weights.rowOffsets[row]; first < end; first += kTogether) {
    std::array<const float*, kTogether> from{};
    std::array<simd::Floats, kTogether> factors{};
#pragma GCC unroll 4
    for (Index t = 0; t < kTogether; ++t) {
      from[t] = rows.data() + weights.indices[std::min(first + t, end - 1)] * d;
      factors[t] = simd::splat(first + t < end ? weights.values[first + t] : 0.0F);
    }
    Index j = 0;
    for (; j + simd::kLanes<float> <= d; j += simd::kLanes<float>) {
      simd::Floats sum = simd::load(y + j);
#pragma GCC unroll 4
      for (Index t = 0; t < kTogether; ++t)
        sum = simd::madd(factors[t], simd::load(from[t] + j), sum);
      simd::store(y + j, sum);
    }
    for (; j < d; ++j) {
#pragma GCC unroll 4
      for (Index t = 0; t < kTogether; ++t) y[j] += factors[t][0] * from[t][j];
    }
  }
}

}  // namespace

SparsePass::SparsePass(const SparseNetwork& network, const Rows<float>& x)
    : residuals(x.rows(), x.cols()), losses(x.rows()), x_(&x) {
  const Index d = x.cols();
  Codes<float> codes = network.rule.encode<float>(x, network.encoder, network.encoderBias);
  std::vector<float> slopes(codes.values.size());
  forEachBlock(Blocks::ofRows(x.rows(), d), [&](Range range) {
    for (Index i = range.first; i < range.end(); ++i) {
      residuals.row(i) = network.decoderBias.row(0) - x.row(i);
      float* residual = residuals.row(i).data();
      addWeightedRows(residual, codes, i, network.decoder);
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
  addWeightedRows(gradient.data(), slopesByUnit_, unit, *x_);
}

void SparsePass::decoderGradient(Index unit, const float* atom, Row<float>& gradient) const {
  const Index d = residuals.cols();
  gradient.setZero(d);
  addWeightedRows(gradient.data(), codesByUnit, unit, residuals);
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

#include "nmf/half_step.h"

#include <array>

#include "linalg/products.h"
#include "linalg/simd.h"
#include "linalg/transpose.h"
#include "nmf/line_solver.h"
#include "runtime/parallel.h"

namespace lf {
namespace {

constexpr Index kLinesPerBlock = 128;

/// Lower triangle += F Fᵀ, for a block of F's columns.
template <class S>
void addBlockGram(Matrix& gram, const View<S>& block) {
  Rows<S> part = Rows<S>::Zero(gram.rows(), gram.rows());
  addRowProducts<S>(part, block, block, Part::kLower);
  addInDouble<S>(gram.middleCols(0, gram.rows()), part);
}

/// The product with X costs as much as many sweeps, so it is used for a few (Gillis and Glineur
/// 2012).
int sweepsFor(const NonnegativeTable& table, Side side, Index k) {
  const double worth = table.nonzeros / static_cast<double>(table.count(side) * k);
  return static_cast<int>(std::min(2 + worth / 4, 8.0));
}

/// Row c of `lines` becomes max(0, targets[c] + Σ couplings(c, l) lines[l]), for each c in turn.
template <class S>
void sweep(Rows<S>& lines, const Rows<S>& targets, const Rows<S>& couplings) {
  const View<S> all = lines;
  std::array<S, kLinesPerBlock> sums;
  const Index count = lines.cols();
  for (Index c = 0; c < lines.rows(); ++c) {
    const S* target = targets.row(c).data();
    for (Index j = 0; j < count; j += simd::kLanes<S>)
      simd::store(&sums[j], simd::load(target + j));
    addCombination<S>(sums.data(), couplings.row(c).data(), all);
    S* line = lines.row(c).data();
    for (Index j = 0; j < count; j += simd::kLanes<S>)
      simd::store(line + j, simd::max(simd::Pack<S>{}, simd::load(&sums[j])));
  }
}

}  // namespace

template <class S>
double improveTogether(const NonnegativeTable& table, Side side, Matrix& own, const Matrix& other,
                       const Penalty& penalty) {
  const Index k = own.rows();
  const Rows<S>& held = other.cast<S>();
  const Rows<S> products = table.times<S>(side, held);
  Matrix gram = Matrix::Zero(k, k);
  for (const auto [first, count] : Blocks{held.cols(), 256})
    addBlockGram<S>(gram, held.middleCols(first, count));
  mirrorLower(gram);

  // A component that the held factor lacks stays as it is, and so can come back.
  Rows<S> couplings(k, k);
  Vector gains(k);
  for (Index c = 0; c < k; ++c) {
    const bool lacks = gram(c, c) < 1e-24;
    gains[c] = lacks ? 0 : 1 / (gram(c, c) + penalty.ridge[c]);
    for (Index l = 0; l < k; ++l) couplings(c, l) = static_cast<S>(-gains[c] * gram(c, l));
    couplings(c, c) = lacks ? 1 : 0;
  }

  // The loss is ½ ‖X‖² − ⟨products, own⟩ + ½ ⟨gram, own ownᵀ⟩. `sums` gathers own ownᵀ below its
  // diagonal, and the second term in a column of its own.
  const int sweeps = sweepsFor(table, side, k);
  const auto improveBlock = [&](Matrix& sums, Range range) {
    Rows<S> lines = Rows<S>::Zero(k, roundUp(range.count, 4));
    Rows<S> targets = lines;
    for (Index c = 0; c < k; ++c) {
      const auto [gain, linear] = std::pair<S, S>(gains[c], penalty.linear[c]);
      const double* start = &own(c, range.first);
      const S* product = &products(c, range.first);
      S* line = lines.row(c).data();
      S* target = targets.row(c).data();
      for (Index j = 0; j < range.count; ++j) {
        line[j] = static_cast<S>(start[j]);
        target[j] = gain * (product[j] - linear);
      }
    }
    for (int pass = 0; pass < sweeps; ++pass) sweep(lines, targets, couplings);
    for (Index c = 0; c < k; ++c)
      std::copy_n(lines.row(c).data(), range.count, &own(c, range.first));
    if (side == Side::kRows) return;
    addBlockGram<S>(sums, lines);
    for (Index c = 0; c < k; ++c)
      sums(c, k) += simd::dot<S>(lines.row(c).data(), &products(c, range.first), range.count);
  };
  const auto sums = sumOverBlocks<Matrix>(Blocks{own.cols(), kLinesPerBlock},
                                          Matrix::Zero(k, k + 1), k * k, improveBlock);
  if (side == Side::kRows) return 0;
  double loss = table.sumOfSquares / 2;
  for (Index c = 0; c < k; ++c)
    loss +=
        simd::dot<double>(&gram(c, 0), &sums(c, 0), c) + gram(c, c) * sums(c, c) / 2 - sums(c, k);
  return std::max(loss, 0.0);
}

double improveEachLine(const NonnegativeTable& table, NmfLoss loss, Side side, Matrix& own,
                       const Matrix& other, const Penalty& penalty) {
  const HeldFactor held(transposed<double>(other), penalty);
  Matrix lines = transposed<double>(own);
  const Blocks blocks{lines.rows(), std::clamp<Index>(lines.rows() / 32, 1, 64)};
  const double total = sumOverBlocks(blocks, 0.0, 1, [&](double& sum, Range range) {
    LineSolver solver(held, loss);
    Line line;
    for (Index i = range.first; i < range.end(); ++i) {
      table.read(side, i, line);
      solver.take(line);
      solver.improve(lines.row(i).data(), 8);
      if (side == Side::kColumns) sum += solver.lossAt(lines.row(i).data());
    }
  });
  own = transposed<double>(lines);
  return total;
}

template double improveTogether<float>(const NonnegativeTable&, Side, Matrix&, const Matrix&,
                                       const Penalty&);
template double improveTogether<double>(const NonnegativeTable&, Side, Matrix&, const Matrix&,
                                        const Penalty&);

}  // namespace lf

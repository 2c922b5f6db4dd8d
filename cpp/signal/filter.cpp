#include "signal/filter.h"

#include <array>
#include <numbers>

#include "linalg/simd.h"
#include "runtime/finite.h"

namespace lf {
namespace {

using simd::Doubles;
using std::numbers::pi;

// Eight channels go through a section together, which hides the latency of its feedback.
constexpr Index kPacks = 4;
constexpr Index kWidth = 2 * kPacks;
constexpr Index kTileRows = 128;
using Strip = std::array<Doubles, kPacks>;

// With gain g, damping k and n = 1 / (1 + g (g + k)), each step is
//   u = x − low − k / (2 g) · band,   band += 4 g² n · u,   low += band.
// The high-pass is n u, the low-pass is the old `low` plus g² n u, and a notch is their sum.
template <bool kPassesLow>
void runSection(const Filter::Section& section, Strip* tile, Index count, double* state) {
  const double g = section.gain;
  const double n = 1 / (1 + g * (g + section.damping));
  const Doubles feedback = simd::splat(-section.damping / (2 * g));
  const Doubles toBand = simd::splat(4 * g * g * n);
  const Doubles toOutput = simd::splat((section.passesHigh ? n : 0) + (kPassesLow ? g * g * n : 0));
  Strip band;
  Strip low;
  std::memcpy(band.data(), state, sizeof band);
  std::memcpy(low.data(), state + kWidth, sizeof low);
  for (Strip* row = tile; row != tile + count; ++row) {
#pragma GCC unroll 4
    for (Index p = 0; p < kPacks; ++p) {
      const Doubles u = simd::madd(feedback, band[p], (*row)[p] - low[p]);
      (*row)[p] = kPassesLow ? simd::madd(toOutput, u, low[p]) : toOutput * u;
      band[p] = simd::madd(toBand, u, band[p]);
      low[p] += band[p];
    }
  }
  std::memcpy(state, band.data(), sizeof band);
  std::memcpy(state + kWidth, low.data(), sizeof low);
}

void copyStrips(double* to, Index toStep, const double* from, Index fromStep, Index count,
                Index width) {
  for (Index t = 0; t < count; ++t) {
    if (width == kWidth) {
#pragma GCC unroll 4
      for (Index j = 0; j < kWidth; j += 2) {
        simd::store(to + t * toStep + j, simd::load(from + t * fromStep + j));
      }
    } else {
      for (Index j = 0; j < width; ++j) to[t * toStep + j] = from[t * fromStep + j];
    }
  }
}

/// Turns `rows` about its first or its last row, which is left out: 2 x₀ − x₋ₜ.
Matrix reflection(const Matrix& rows, Index pivot) {
  const Index count = rows.rows() - 1;
  const Index farthest = pivot == 0 ? count : count - 1;
  Matrix reflected(count, rows.cols());
  for (Index t = 0; t < count; ++t) {
    for (Index j = 0; j < rows.cols(); ++j) {
      reflected(t, j) = 2 * rows(pivot, j) - rows(farthest - t, j);
    }
  }
  return reflected;
}

}  // namespace

Filter::Filter(const Band& band) {
  // Three cycles of the lowest cutoff, or of the narrowest notch's width.
  const auto settleAt = [&](double hertz) {
    settlingRows_ = std::max(settlingRows_, std::ceil(3 * band.sampleRate / hertz));
  };
  const auto warped = [&](double hertz) { return std::tan(pi * hertz / band.sampleRate); };
  for (const bool passesLow : {false, true}) {
    const std::optional<double> cutoff = passesLow ? band.lowPass : band.highPass;
    if (!cutoff) continue;
    for (const double damping : {2 * std::cos(pi / 8), 2 * std::cos(3 * pi / 8)}) {
      sections_.push_back({warped(*cutoff), damping, passesLow, !passesLow});
    }
    settleAt(*cutoff);
  }
  for (const double hertz : band.notch) {
    const double gain = warped(hertz);
    sections_.push_back({gain, warped(hertz / 30) * (gain + 1 / gain), true, true});
    settleAt(hertz / 30);
  }
}

// The state has a row for each strip of channels: `band` and then `low` for each section.
void Filter::run(Matrix& block, Matrix& state, Direction direction) const {
  if (block.size() == 0) return;
  const bool isFresh = state.size() == 0;
  const Blocks strips{block.cols(), kWidth};
  if (isFresh) state.setZero(strips.count(), 2 * kWidth * std::ssize(sections_));
  const bool forwards = direction == Direction::kForwards;
  const Index step = forwards ? block.cols() : -block.cols();
  heartbeat();
  for (const Range strip : strips) {
    double* const start = &block(forwards ? 0 : block.rows() - 1, strip.first);
    std::array<Strip, kTileRows> tile{};
    auto* const values = reinterpret_cast<double*>(tile.data());  // NOLINT(*-reinterpret-cast)
    for (const auto [first, count] : Blocks{block.rows(), kTileRows}) {
      copyStrips(values, kWidth, start + first * step, step, count, strip.count);
      double* own = state.row(strip.first / kWidth).data();
      for (const Section& section : sections_) {
        if (isFresh && first == 0) std::copy_n(values, kWidth, own + kWidth);
        (section.passesLow ? runSection<true> : runSection<false>)(section, tile.data(), count,
                                                                   own);
        own += 2 * kWidth;
      }
      copyStrips(start + first * step, step, values, kWidth, count, strip.count);
    }
  }
}

void Filter::runBothWays(const Tape& from, const Tape& to, const Sequences& sequences) const {
  for (const Range sequence : sequences) {
    const auto margin =
        static_cast<Index>(std::min(settlingRows_, static_cast<double>(sequence.count - 1)));
    Matrix before = reflection(from.read({sequence.first, margin + 1}), 0);
    Matrix after = reflection(from.read({sequence.end() - margin - 1, margin + 1}), margin);
    const Blocks blocks{sequence.count, roundUp(from.stretch(), kTileRows)};
    Matrix state;
    const auto pass = [&](const Tape& source, Range range, Direction direction) {
      Matrix block = source.read({sequence.first + range.first, range.count});
      run(block, state, direction);
      to.write(sequence.first + range.first, block);
    };
    run(before, state);
    for (const Range range : blocks) pass(from, range, Direction::kForwards);
    run(after, state);
    state.resize(0, 0);
    run(after, state, Direction::kBackwards);
    for (Index i = blocks.count(); i-- > 0;) pass(to, blocks[i], Direction::kBackwards);
    // Whatever is not finite stays in the state.
    requireNoOverflow(allFinite<double>(state));
  }
}

}  // namespace lf

#include "image/matching.h"

#include <algorithm>
#include <span>

#include "image/dct.h"

namespace lf {
namespace {

using dct::kSide;
using Keys = simd::Bits<float>;

constexpr Index kWidestWindow = 32;
constexpr Index kMostMembers = 64;
constexpr std::int32_t kPlaces = kWidestWindow * kWidestWindow;
constexpr std::int32_t kNoCandidate = std::numeric_limits<std::int32_t>::max();

/// The search window along one axis, moved inwards at the edges.
Range windowAround(Index centre, Index window, Index length) {
  const Index positions = length - kSide + 1;
  const Index count = std::min(window, positions);
  return {std::clamp<Index>(centre - window / 2, 0, positions - count), count};
}

Keys splatKey(std::int32_t key) { return Keys{key, key, key, key}; }

Index countBelow(std::span<const Keys> keys, std::int32_t bar) {
  const Keys bars = splatKey(bar);
  Keys counts{};
  for (std::size_t i = 0; i < keys.size(); i += 2)
    counts -= (keys[i] < bars) + (keys[i + 1] < bars);
  return counts[0] + counts[1] + counts[2] + counts[3];
}

/// A candidate is one integer that sorts by distance: the float's high bits, then its place in the
/// window. No two are equal, so they can be selected by counting, four at a time.
class Search {
 public:
  Search(const Plane& padded, Index width, const GroupShape& shape)
      : padded_(&padded), width_(width), shape_(shape) {}

  void appendGroup(Corners& patches, Corner leader) {
    const Range rows = windowAround(leader.y, shape_.window, padded_->rows());
    const Range cols = windowAround(leader.x, shape_.window, width_);
    const Index packs = shape_.window / 4;
    for (Index y = 0; y < rows.count; ++y) {
      for (Index x = 0; x < shape_.window; x += 16) {
        measureRun(&keys_[y * packs + x / 4], &(*padded_)(leader.y, leader.x),
                   &(*padded_)(rows.first + y, cols.first + x), y * kWidestWindow + x);
      }
      for (Index x = cols.count; x < shape_.window; ++x)
        keys_[y * packs + x / 4][x % 4] = kNoCandidate;
    }
    const Index x = leader.x - cols.first;
    keys_[(leader.y - rows.first) * packs + x / 4][x % 4] = kNoCandidate;

    patches.push_back(leader);
    const Index count = keepNearest(std::span(keys_).first(rows.count * packs));
    const auto kept = std::span(kept_).first(roundUp(count, 8) / 4);
    for (Index i = 0; i < count; ++i) {
      const std::int32_t key = kept_[i / 4][i % 4];
      const Index place = key % kPlaces;
      if (1 + countBelow(kept, key) < shape_.members)
        patches.push_back({rows.first + place / kWidestWindow, cols.first + place % kWidestWindow});
    }
  }

 private:
  /// The keys of the 16 patches that begin at `first`. On a denoised guide, the black squares of a
  /// chessboard tell as much as all the pixels do.
  void measureRun(Keys* keys, const float* leader, const float* first, Index place) const {
    const Index stride = padded_->cols();
    std::array<simd::Floats, 8> sums{};  // Even rows and odd rows apart, to keep the core busy.
    for (Index y = 0; y < kSide; y += 2, leader += 2 * stride, first += 2 * stride) {
#pragma GCC unroll 4
      for (Index x = 0; x < kSide; x += 2) {
#pragma GCC unroll 2
        for (Index odd = 0; odd < 2; ++odd) {
          const Index at = odd * (stride + 1) + x;
          const simd::Floats value = simd::splat(leader[at]);
#pragma GCC unroll 4
          for (Index p = 0; p < 4; ++p) {
            const simd::Floats difference = value - simd::load(first + at + 4 * p);
            sums[4 * odd + p] = simd::madd(difference, difference, sums[4 * odd + p]);
          }
        }
      }
    }
#pragma GCC unroll 4
    for (Index p = 0; p < 4; ++p) {
      keys[p] = (std::bit_cast<Keys>(sums[p] + sums[4 + p]) & -kPlaces) +
                (splatKey(static_cast<std::int32_t>(place + 4 * p)) + Keys{0, 1, 2, 3});
    }
  }

  /// Fills `kept_` with the smallest keys, at least as many as a group needs, and counts them.
  Index keepNearest(std::span<const Keys> keys) {
    const Index needed = shape_.members - 1;
    // The last group's bar is a good guess, so the search widens from it.
    std::int32_t low = 0;
    std::int32_t high = kNoCandidate;
    for (std::int64_t step = 1 << 22;; step *= 2) {
      const Index count = countBelow(keys, bar_);
      if (count >= needed && count <= needed + kSpare) break;
      (count < needed ? low : high) = bar_;
      const std::int64_t half = std::min<std::int64_t>((high - low) / 2, step);
      bar_ = static_cast<std::int32_t>(count < needed ? low + std::max<std::int64_t>(half, 1)
                                                      : high - half);
      step = std::min<std::int64_t>(step, kNoCandidate);
    }
    kept_.fill(splatKey(kNoCandidate));
    Index count = 0;
    const Keys bars = splatKey(bar_);
    for (std::size_t i = 0; i < keys.size(); i += 4) {
      std::uint32_t below = 0;
#pragma GCC unroll 4
      for (unsigned p = 0; p < 4; ++p)
        below |= simd::laneBits<float>(keys[i + p] < bars) << (4 * p);
      for (; below != 0; below &= below - 1, ++count) {
        const int lane = std::countr_zero(below);
        kept_[count / 4][count % 4] = keys[i + lane / 4][lane % 4];
      }
    }
    return count;
  }

  static constexpr Index kSpare = 9;

  const Plane* padded_;
  Index width_;
  GroupShape shape_;
  std::int32_t bar_ = std::bit_cast<std::int32_t>(1.0F);
  std::array<Keys, kPlaces / 4> keys_{};
  std::array<Keys, (kMostMembers + kSpare + 7) / 4> kept_{};
};

}  // namespace

void PatchBlocks::forEachApart(const std::function<void(const Corners&)>& body) const {
  for (Index turn = 0; turn < 4; ++turn) {
    Indices due;
    for (Index i = 0; i < std::ssize(blocks); ++i) {
      if (i / across % 2 * 2 + i % across % 2 == turn && !blocks[i].empty()) due.push_back(i);
    }
    parallelFor(std::ssize(due), [&](Index i) { body(blocks[due[i]]); });
  }
}

PatchBlocks patchGrid(const Plane& plane, Index stride, Index phase) {
  const auto byBlock = [&](Index length) {
    const Index last = length - kSide;
    std::vector<Indices> blocks(last / PatchBlocks::kSide + 1);
    for (Index at = -(phase % stride); at < last + stride; at += stride) {
      const Index inside = std::clamp<Index>(at, 0, last);
      blocks[inside / PatchBlocks::kSide].push_back(inside);
    }
    return blocks;
  };
  const std::vector<Indices> columns = byBlock(plane.cols());
  PatchBlocks grid{.across = std::ssize(columns)};
  for (const Indices& ys : byBlock(plane.rows())) {
    for (const Indices& xs : columns) {
      Corners& corners = grid.blocks.emplace_back(ys.size() * xs.size());
      auto corner = corners.begin();
      for (const Index y : ys) {
        for (const Index x : xs) *corner++ = {y, x};
      }
    }
  }
  return grid;
}

Groups matchPatches(const Plane& guide, GroupShape shape, const Plane* wanted) {
  const Index candidates = windowAround(0, shape.window, guide.rows()).count *
                           windowAround(0, shape.window, guide.cols()).count;
  shape.members = std::min(shape.members, candidates - candidates % 8);
  if (shape.members == 0) return {};
  Plane padded(guide.rows(), guide.cols() + kWidestWindow);
  padded << guide, Plane::Zero(guide.rows(), kWidestWindow);
  PatchBlocks patches = patchGrid(guide, shape.stride, shape.phase);
  parallelFor(std::ssize(patches.blocks), [&](Index block) {
    Search search(padded, guide.cols(), shape);
    Corners members;
    members.reserve(patches.blocks[block].size() * shape.members);
    for (const Corner leader : patches.blocks[block]) {
      if (wanted == nullptr || wanted->block<kSide, kSide>(leader.y, leader.x).sum() > 0)
        search.appendGroup(members, leader);
    }
    patches.blocks[block] = std::move(members);
  });
  return {shape.members, std::move(patches)};
}

}  // namespace lf

// The one parallel loop. Work is cut by its shape alone and partial sums are added in a fixed
// order, so no bit of a result depends on the number of threads.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "runtime/types.h"

namespace lf {

struct Range {
  Index first;
  Index count;

  [[nodiscard]] Index end() const { return first + count; }
};

/// [0, total) in consecutive blocks of `size`.
struct Blocks {
  Index total;
  Index size;

  /// Blocks of rows that fill about 128 KB, which fits the second-level cache.
  static Blocks ofRows(Index rows, Index cols) {
    return {rows, std::clamp<Index>(16384 / std::max<Index>(cols, 1) / 16 * 16, 16, 1024)};
  }

  [[nodiscard]] Index count() const { return divideRoundingUp(total, size); }
  Range operator[](Index i) const { return {i * size, std::min(size, total - i * size)}; }

  /// For a range-based loop on one thread.
  struct Iterator {
    const Blocks* blocks;
    Index index;

    Range operator*() const { return (*blocks)[index]; }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, count()}; }
};

/// Called before each item of a loop, on the item's thread. A host that cannot stop a thread in the
/// midst of C++ sets it, to get its chance.
inline void (*heartbeat)() = [] {};

/// Refers to a loop's body, in a fraction of the code that each std::function brings.
class LoopBody {
 public:
  template <class Body>
  static LoopBody of(const Body& body) {
    return {&body, [](const void* it, Index i) { (*static_cast<const Body*>(it))(i); }};
  }

  void operator()(Index i) const { call_(body_, i); }

 private:
  using Call = void (*)(const void*, Index);
  LoopBody(const void* body, Call call) : body_(body), call_(call) {}

  const void* body_;
  Call call_;
};

inline void runInOrder(Index count, const LoopBody& body) {
  for (Index i = 0; i < count; ++i) {
    heartbeat();
    body(i);
  }
}

void runLoop(Index count, const LoopBody& body);

/// Not inlined, lest each body be compiled twice.
[[gnu::noinline]] inline void runLoopIf(bool worthIt, Index count, const LoopBody& body) {
  if (worthIt) return runLoop(count, body);
  for (Index i = 0; i < count; ++i) body(i);
}

/// Runs body(0) … body(count − 1), in any order. A loop inside another runs on one thread.
template <class Body>
void parallelFor(Index count, const Body& body) {
  runLoop(count, LoopBody::of(body));
}

/// Makes the calling thread a helper of `parallelFor`, until `dismissHelpers`.
void helpWithLoops();
void dismissHelpers();
std::size_t itemsDoneByHelpers();

template <class Body>
void parallelForIf(bool worthIt, Index count, const Body& body) {
  runLoopIf(worthIt, count, LoopBody::of(body));
}

template <class Body>
void forEachBlock(const Blocks& blocks, const Body& body) {
  parallelForIf(blocks.count() > 1, blocks.count(), [&](Index i) { body(blocks[i]); });
}

/// The even blocks and then the odd ones, so that none runs while its neighbours do.
template <class Body>
void forEachBlockApart(const Blocks& blocks, const Body& body) {
  for (const Index parity : {0, 1}) {
    parallelFor((blocks.count() + 1 - parity) / 2, [&](Index i) { body(blocks[2 * i + parity]); });
  }
}

/// Calls add(partial, range) for each block, and returns the partial sums' total. `Sum` has `+=`
/// and holds about `numbers` doubles, which bounds how many copies of it are made.
template <class Sum, class Add>
Sum sumOverBlocks(const Blocks& blocks, Sum zero, Index numbers, const Add& add) {
  constexpr Index kMostParts = 16;
  constexpr Index kMostNumbers = 1 << 20;
  const Index affordable = std::min(blocks.count() / 2, kMostNumbers / std::max<Index>(numbers, 1));
  const Index count = std::clamp<Index>(affordable, 1, kMostParts);
  std::vector<Sum> parts(count - 1, zero);
  parts.push_back(std::move(zero));
  parallelForIf(count > 1, count, [&](Index part) {
    const Index end = (part + 1) * blocks.count() / count;
    for (Index i = part * blocks.count() / count; i < end; ++i) add(parts[part], blocks[i]);
  });
  for (Index part = 1; part < count; ++part) parts[0] += parts[part];
  return std::move(parts[0]);
}

}  // namespace lf

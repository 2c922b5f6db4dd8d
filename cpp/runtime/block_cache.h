// Emscripten's malloc has one lock, and hands a block that one core has just used to another. So
// within a parallel loop each thread keeps what it frees, for its own next requests. Emscripten's
// mimalloc does the same, but lets the heap grow without bound over a series of large jobs.
#pragma once

#include <array>
#include <cstddef>

namespace lf {

/// Serves the thread that makes it, for as long as it lives.
class BlockCache {
#ifdef __EMSCRIPTEN__
 public:
  BlockCache();
  ~BlockCache();
  BlockCache(const BlockCache&) = delete;
  BlockCache& operator=(const BlockCache&) = delete;

  void* allocate(std::size_t bytes);
  void release(void* block);

 private:
  struct Link {
    Link* next;
  };

  // List i holds blocks of 2^i bytes. The smallest fill a cache line of their own.
  static constexpr int kFirstList = 7;
  static constexpr int kLastList = 20;
  std::array<Link*, kLastList + 1> lists_{};
#endif
};

}  // namespace lf

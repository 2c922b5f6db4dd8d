#include "runtime/block_cache.h"

#include <emscripten/heap.h>
#include <malloc.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace lf {
namespace {

thread_local BlockCache* current = nullptr;

}  // namespace

BlockCache::BlockCache() { current = this; }

BlockCache::~BlockCache() {
  current = nullptr;
  for (Link* link : lists_) {
    while (link != nullptr) emscripten_builtin_free(std::exchange(link, link->next));
  }
}

void* BlockCache::allocate(std::size_t bytes) {
  const int list = std::max(kFirstList, std::bit_width(bytes - 1));
  if (list > kLastList) return emscripten_builtin_malloc(bytes);
  if (Link* link = lists_[list]) return std::exchange(lists_[list], link->next);
  return emscripten_builtin_memalign(1U << kFirstList, 1U << list);
}

void BlockCache::release(void* block) {
  const std::size_t bytes = malloc_usable_size(block);
  const int list = std::bit_width(bytes) - 1;
  // A block of another size came from elsewhere, and no request for its size would look here.
  const bool isOurs = list >= kFirstList && list <= kLastList && bytes - (1U << list) < 128;
  if (!isOurs) return emscripten_builtin_free(block);
  lists_[list] = new (block) Link{lists_[list]};
}

}  // namespace lf

extern "C" void* malloc(std::size_t bytes) {
  return lf::current != nullptr ? lf::current->allocate(bytes) : emscripten_builtin_malloc(bytes);
}

extern "C" void free(void* block) {
  lf::current != nullptr ? lf::current->release(block) : emscripten_builtin_free(block);
}

#include "numerics/parallel.h"

#if defined(__EMSCRIPTEN__) && !defined(__wasm_atomics__)

void lf::runLoop(Index count, const std::function<void(Index)>& body) {
  for (Index i = 0; i < count; ++i) body(i);
}

#else

#include <atomic>
#include <exception>

namespace lf {
namespace {

struct Loop {
  Index count;
  const std::function<void(Index)>* body;
  std::atomic<Index> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure{};

  void work() {
    try {
      for (Index i = next++; i < count; i = next++) (*body)(i);
    } catch (...) {
      next = count;
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
};

/// Where the running loop is offered to the helpers.
struct Board {
  std::atomic<Loop*> loop = nullptr;
  std::atomic<bool> taken = false;
  std::atomic<bool> dismissed = false;
  std::atomic<int> visitors = 0;  ///< Helpers that may hold `loop`.
  std::atomic<int> sleepers = 0;
  std::atomic<int> posts = 0;

  // Emscripten's std::atomic::wait needs pthreads, whose glue does not survive bundling.
  void announce() {
    ++posts;
    if (sleepers == 0) return;
#ifdef __wasm_atomics__
    __builtin_wasm_memory_atomic_notify(reinterpret_cast<int*>(&posts), ~0U);
#else
    posts.notify_all();
#endif
  }

  void awaitNews(int seen) {
    // Loops come in quick succession, and waking from a sleep takes as long as a short one.
    constexpr int kPollsBeforeSleep = 2'000'000;
    for (int poll = 0; poll < kPollsBeforeSleep; ++poll) {
      if (posts != seen) return;
    }
    ++sleepers;
#ifdef __wasm_atomics__
    __builtin_wasm_memory_atomic_wait32(reinterpret_cast<int*>(&posts), seen, -1);
#else
    posts.wait(seen);
#endif
    --sleepers;
  }
};

Board board;

}  // namespace

void runLoop(Index count, const std::function<void(Index)>& body) {
  if (count < 2 || board.taken || board.taken.exchange(true)) {
    for (Index i = 0; i < count; ++i) body(i);
    return;
  }
  Loop loop{.count = count, .body = &body};
  board.loop = &loop;
  board.announce();
  loop.work();
  board.loop = nullptr;
  while (board.visitors > 0) {
    // Each helper has at most one item left.
  }
  board.taken = false;
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void helpWithLoops() {
  for (int seen = board.posts; !board.dismissed; seen = board.posts) {
    ++board.visitors;
    if (Loop* loop = board.loop) loop->work();
    --board.visitors;
    board.awaitNews(seen);
  }
}

void dismissHelpers() {
  board.dismissed = true;
  board.announce();
}

}  // namespace lf

#endif

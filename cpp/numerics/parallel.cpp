#include "numerics/parallel.h"

#if defined(__EMSCRIPTEN__) && !defined(__wasm_atomics__)

void lf::parallelFor(Index count, const std::function<void(Index)>& body) {
  for (Index i = 0; i < count; ++i) body(i);
}

#else

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>

namespace lf {
namespace {

struct Loop {
  Index count;
  const std::function<void(Index)>* body;
  std::atomic<Index> next = 0;
  std::atomic<int> helpers = 0;
  std::atomic_flag failed{};
  std::exception_ptr failure{};

  void work() {
    try {
      for (Index i = next++; i < count; i = next++) (*body)(i);
    } catch (...) {
      next = count;
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  }
};

/// Where the running loop is offered to the helpers.
struct Board {
  std::mutex mutex;
  std::condition_variable changed;
  Loop* loop = nullptr;
  std::atomic<unsigned> posts = 0;
  std::atomic<bool> taken = false;
  bool dismissed = false;

  void post(Loop* offered) {
    const std::scoped_lock lock(mutex);
    loop = offered;
    if (offered == nullptr) return;
    ++posts;
    changed.notify_all();
  }
};

Board board;  // NOLINT(*-non-const-global-variables): threads meet here.

}  // namespace

void parallelFor(Index count, const std::function<void(Index)>& body) {
  if (count < 2 || board.taken.exchange(true)) {
    for (Index i = 0; i < count; ++i) body(i);
    return;
  }
  Loop loop{.count = count, .body = &body};
  board.post(&loop);
  loop.work();
  board.post(nullptr);
  while (loop.helpers > 0) {
    // Each helper has at most one item left, which ends sooner than a sleep would.
  }
  board.taken = false;
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void helpWithLoops() {
  // Loops come in quick succession, and waking from a sleep takes as long as a short one.
  constexpr int kPollsBeforeSleep = 1'000'000;
  for (unsigned seen = 0;;) {
    for (int poll = 0; poll < kPollsBeforeSleep && board.posts == seen; ++poll) {
    }
    std::unique_lock lock(board.mutex);
    board.changed.wait(lock, [&] { return board.posts != seen || board.dismissed; });
    if (board.dismissed) return;
    seen = board.posts;
    Loop* loop = board.loop;
    if (loop == nullptr) continue;
    ++loop->helpers;
    lock.unlock();
    loop->work();
    --loop->helpers;
  }
}

void dismissHelpers() {
  const std::scoped_lock lock(board.mutex);
  board.dismissed = true;
  board.changed.notify_all();
}

}  // namespace lf

#endif

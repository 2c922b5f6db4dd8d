#include "runtime/parallel.h"

#if defined(__EMSCRIPTEN__) && !defined(__wasm_atomics__)

void lf::runLoop(Index count, const std::function<void(Index)>& body) {
  for (Index i = 0; i < count; ++i) body(i);
}

#else

#include <array>
#include <atomic>
#include <exception>

#include "runtime/block_cache.h"

namespace lf {
namespace {

constexpr int kMostThreads = 64;
constexpr std::size_t kCacheLine = 128;

/// Each thread begins with its own share of the items, so that in one loop after another it meets
/// the same data, still in its core's cache. Then it takes what is left of the other shares.
class Loop {
 public:
  Loop(Index count, int threads, const std::function<void(Index)>& body)
      : threads_(std::min(threads, kMostThreads)), body_(&body) {
    for (int t = 0; t < threads_; ++t) {
      shares_[t].next = static_cast<Index>(std::int64_t{count} * t / threads_);
      shares_[t].end = static_cast<Index>(std::int64_t{count} * (t + 1) / threads_);
    }
  }

  void work(int thread) {
    [[maybe_unused]] BlockCache cache;
    for (int turn = 0; turn < threads_; ++turn) {
      Share& share = shares_[(thread + turn) % threads_];
      for (Index i = share.next++; i < std::min<Index>(share.end, firstFailed_); i = share.next++) {
        try {
          (*body_)(i);
        } catch (...) {
          keepIfFirst(i, std::current_exception());
        }
      }
    }
  }

  void rethrowFailure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct alignas(kCacheLine) Share {
    std::atomic<Index> next;
    Index end;
  };

  /// Earlier items still run, so the error is the one that a single thread would have met.
  void keepIfFirst(Index item, const std::exception_ptr& failure) {
    while (isRecording_.exchange(true)) {
    }
    if (item < firstFailed_) {
      firstFailed_ = item;
      failure_ = failure;
    }
    isRecording_ = false;
  }

  std::array<Share, kMostThreads> shares_;
  int threads_;
  const std::function<void(Index)>* body_;
  std::atomic<Index> firstFailed_ = std::numeric_limits<Index>::max();
  std::atomic<bool> isRecording_ = false;
  std::exception_ptr failure_;
};

/// Where the running loop is offered to the helpers.
struct Board {
  std::atomic<Loop*> loop = nullptr;
  std::atomic<bool> taken = false;
  std::atomic<bool> dismissed = false;
  std::atomic<int> threads = 1;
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
  Loop loop(count, board.threads, body);
  board.loop = &loop;
  board.announce();
  loop.work(0);
  board.loop = nullptr;
  while (board.visitors > 0) {
    // Each helper has at most one item left.
  }
  board.taken = false;
  loop.rethrowFailure();
}

void helpWithLoops() {
  const int thread = board.threads++;
  for (int seen = board.posts; !board.dismissed; seen = board.posts) {
    ++board.visitors;
    if (Loop* loop = board.loop) loop->work(thread);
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

// The parallel loop where there are threads. serial.cpp stands in for this file elsewhere.
#include "runtime/parallel.h"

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
  Loop(Index count, int threads, const LoopBody& body)
      : threads_(std::min(threads, kMostThreads)), body_(&body) {
    for (int t = 0; t < threads_; ++t) {
      shares_[t].next = static_cast<Index>(std::int64_t{count} * t / threads_);
      shares_[t].end = static_cast<Index>(std::int64_t{count} * (t + 1) / threads_);
    }
  }

  /// Gives the number of items that this thread took.
  Index work(int thread) {
    [[maybe_unused]] BlockCache cache;
    Index taken = 0;
    for (int turn = 0; turn < threads_; ++turn) {
      Share& share = shares_[(thread + turn) % threads_];
      for (Index i = share.next++; i < std::min<Index>(share.end, firstFailed_); i = share.next++) {
        ++taken;
        try {
          heartbeat();
          (*body_)(i);
        } catch (...) {
          keepIfFirst(i, std::current_exception());
        }
      }
    }
    return taken;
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
  const LoopBody* body_;
  std::atomic<Index> firstFailed_ = std::numeric_limits<Index>::max();
  std::atomic<bool> isRecording_ = false;
  std::exception_ptr failure_;
};

/// The helper threads, and the loop that is on offer to them.
struct Helpers {
  std::atomic<Loop*> loop = nullptr;
  std::atomic<bool> busy = false;
  std::atomic<bool> dismissed = false;
  std::atomic<int> threads = 1;
  std::atomic<int> inLoop = 0;  ///< Helpers that may hold `loop`.
  std::atomic<int> asleep = 0;
  std::atomic<int> announcements = 0;
  std::atomic<std::size_t> itemsDone = 0;

  // Emscripten's std::atomic::wait needs pthreads, whose glue does not survive bundling.
  void announce() {
    ++announcements;
    if (asleep == 0) return;
#ifdef __EMSCRIPTEN__
    __builtin_wasm_memory_atomic_notify(reinterpret_cast<int*>(&announcements), ~0U);
#else
    announcements.notify_all();
#endif
  }

  void awaitAnnouncement(int seen) {
    // Loops come in quick succession, and waking from a sleep takes as long as a short one.
    constexpr int kPollsBeforeSleep = 2'000'000;
    for (int poll = 0; poll < kPollsBeforeSleep; ++poll) {
      if (announcements != seen) return;
    }
    ++asleep;
#ifdef __EMSCRIPTEN__
    __builtin_wasm_memory_atomic_wait32(reinterpret_cast<int*>(&announcements), seen, -1);
#else
    announcements.wait(seen);
#endif
    --asleep;
  }
};

Helpers helpers;

}  // namespace

void runLoop(Index count, const LoopBody& body) {
  if (count < 2 || helpers.busy || helpers.busy.exchange(true)) {
    return runInOrder(count, body);
  }
  Loop loop(count, helpers.threads, body);
  helpers.loop = &loop;
  helpers.announce();
  loop.work(0);
  helpers.loop = nullptr;
  while (helpers.inLoop > 0) heartbeat();  // Each helper has at most one item left.
  helpers.busy = false;
  loop.rethrowFailure();
}

void helpWithLoops() {
  const int thread = helpers.threads++;
  for (int seen = helpers.announcements; !helpers.dismissed; seen = helpers.announcements) {
    ++helpers.inLoop;
    if (Loop* loop = helpers.loop) helpers.itemsDone += loop->work(thread);
    --helpers.inLoop;
    helpers.awaitAnnouncement(seen);
  }
}

std::size_t itemsDoneByHelpers() { return helpers.itemsDone; }

void dismissHelpers() {
  helpers.dismissed = true;
  helpers.announce();
}

}  // namespace lf

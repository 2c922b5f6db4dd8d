// The parallel loop in a binary with no shared memory.
#include "runtime/parallel.h"

namespace lf {

void runLoop(Index count, const LoopBody& body) { runInOrder(count, body); }

std::size_t itemsDoneByHelpers() { return 0; }

}  // namespace lf

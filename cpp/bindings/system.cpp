// The running binary itself: its heartbeat, and facts for the worker, the tests and the benchmark.
#include <emscripten/em_js.h>
#include <emscripten/heap.h>
#include <malloc.h>

#include "bindings/request.h"
#include "runtime/parallel.h"

// An import that does nothing, unless the worker replaces it.
EM_JS(void, onHeartbeat, (), {});

namespace lf::js {
namespace {

val inspect(const Request& /*request*/) {
  val facts = val::object();
  writeProperty(facts, "eigenSimd", std::string(Eigen::SimdInstructionSetsInUse()));
  writeProperty(facts, "heapBytes", emscripten_get_heap_size());
  writeProperty(facts, "allocatedBytes", mallinfo().uordblks);
  writeProperty(facts, "itemsDoneByHelpers", itemsDoneByHelpers());
  return facts;
}

EMSCRIPTEN_BINDINGS(system) {
  heartbeat = onHeartbeat;
  expose<inspect>("inspect");
}

}  // namespace
}  // namespace lf::js

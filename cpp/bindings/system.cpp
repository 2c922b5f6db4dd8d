// The running binary itself: its heartbeat, and facts for the worker, the tests and the benchmark.
#include <emscripten/em_js.h>
#include <emscripten/heap.h>
#include <malloc.h>

#include "bindings/request.h"
#include "linalg/tridiagonal.h"
#include "runtime/parallel.h"

// Whether the caller has given up this thread. The worker replaces it.
EM_JS(bool, isAbandoned, (), { return false; });

namespace lf::js {
namespace {

val inspect(const Request& /*request*/) {
  val facts = val::object();
  writeProperty(facts, "eigenSimd", std::string(eigenInstructionSets()));
  writeProperty(facts, "heapBytes", emscripten_get_heap_size());
  writeProperty(facts, "allocatedBytes", mallinfo().uordblks);
  writeProperty(facts, "itemsDoneByHelpers", itemsDoneByHelpers());
  return facts;
}

EMSCRIPTEN_BINDINGS(system) {
  // A trap, since an exception would free memory that other threads still use.
  heartbeat = [] {
    if (isAbandoned()) __builtin_trap();
  };
  expose<inspect>("inspect");
}

}  // namespace
}  // namespace lf::js
